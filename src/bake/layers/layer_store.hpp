#pragma once

#include "bake/doors/layer_solver.hpp"
#include "bake/layers/layer_tiles.hpp"
#include "bake/probes/probes.hpp"

namespace sconce::baking {

/// A layer's light at full detail, where it shows.
struct StoredLight : TexelLight {
    std::vector<float> variances;  ///< Of each texel's brightness, before it was denoised.
    LitPoints probes;
};

/// The part of a posed leaf's light that is already stored: so much of the light with that leaf gone.
struct Prediction {
    const StoredLight* baseline = nullptr;
    float share = 0;
};

/// Takes a layer from its patches to its texels and probes, and from those to what a level keeps.
class LayerStore {
public:
    LayerStore(const Transport& transport, const LayerSolver& solver, const PatchRooms& rooms,
               std::span<const SeamPoint> seams, const ProbeBaker& probes, Workers& workers);

    /// Fills in the tiles and probes of `kept` with the layer's light, less any `prediction` of it, times `fade`.
    /// That is for each patch of its reach. It sharpens the layer's own tables too.
    StoredLight store(Layer& layer, std::span<const float> fade, const OtherLight& otherLight, float faintest,
                      const Prediction& prediction, LightLayer& kept);

private:
    LitPoints storeProbes(const Layer& layer, float faintest, const Prediction& prediction, LightLayer& kept) const;

    const Transport& transport_;
    const LayerSolver& solver_;
    const ProbeBaker& probes_;
    Workers& workers_;
    LayerTiler tiler_;
    SparseTable<glm::vec3>::Pool addressTables_;
    std::vector<std::vector<Index>> probesByRoom_;
};

}  // namespace sconce::baking
