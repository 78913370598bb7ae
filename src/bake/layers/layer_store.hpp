#pragma once

#include "bake/doors/layer_solver.hpp"
#include "bake/layers/layer_tiles.hpp"
#include "bake/probes/probes.hpp"

namespace sconce::baking {

/// A layer's light at full detail, where it shows.
struct StoredLight : TexelLight {
    std::vector<float> variances;  ///< Of each texel's brightness, before it was denoised.
    std::vector<PointLight> probes;
};

/// The part of a posed leaf's light that is already stored: so much of the light with that leaf gone.
struct Prediction {
    const StoredLight* baseline = nullptr;
    float share = 0;
};

/// Takes a layer from its patches to its texels and probes, and from those to what a level keeps.
class LayerStore {
public:
    LayerStore(const Transport& transport, const LayerSolver& solver, std::span<const SeamPoint> seams,
               const ProbeBaker& probes, Workers& workers)
        : transport_(transport), solver_(solver), seams_(seams), probes_(probes), workers_(workers) {}

    /// Fills in the tiles and probes of `kept` with the layer's light, less any `prediction` of it, times `fade`.
    /// That and `otherLight` are for each patch. It sharpens the layer's own tables too.
    StoredLight store(Layer& layer, std::span<const float> fade, std::span<const float> otherLight, float faintest,
                      const Prediction& prediction, LightLayer& kept) const;

private:
    const Transport& transport_;
    const LayerSolver& solver_;
    std::span<const SeamPoint> seams_;
    const ProbeBaker& probes_;
    Workers& workers_;
};

}  // namespace sconce::baking
