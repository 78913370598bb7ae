#pragma once

#include "bake/layers/layer.hpp"

namespace sconce::baking {

/// Finds a layer's light on the patches, by the links that the lightmaps were bounced with.
class LayerSolver {
public:
    explicit LayerSolver(const Transport& transport);

    /// Sets `direct` roughly, with a few rays for each patch.
    void estimateDirect(Layer& layer) const;

    /// Sets the bounces and `reflected` from `direct`. It visits only the rooms that the light reaches.
    void bounce(Layer& layer) const;

private:
    glm::vec3 estimateLamps(const Layer& layer, const Tracer& shadows, const Patch& patch) const;
    std::vector<Index> patchesReachedBy(const Layer& layer) const;

    const Transport& transport_;
    std::vector<Index> rooms_;  ///< For each patch, a number shared by all that it can light with the doors shut.
};

}  // namespace sconce::baking
