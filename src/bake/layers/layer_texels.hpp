#pragma once

#include "bake/layers/layer_solver.hpp"
#include "bake/layers/region.hpp"

namespace sconce::baking {

/// A solved layer's light on each texel of a region. `otherLight` is the brightness that each patch of the level
/// has besides: the more of it, the fewer rays. The layer is solved again from its exact direct light.
std::vector<Incoming> lightLayerTexels(const Transport& transport, const LayerSolver& solver, Layer& layer,
                                       const PatchRegion& region, std::span<const float> otherLight, Workers& workers);

}  // namespace sconce::baking
