#pragma once

#include "bake/gather/gatherer.hpp"
#include "bake/texels/neighbors.hpp"

namespace sconce::baking {

/// Averages each texel with those near it in the world that face its way and differ from it by no more than noise.
void denoise(const Geometry& geometry, const TexelSet& set, std::span<const Neighbors> neighbors, int samples,
             std::vector<Estimate>& estimates, Workers& workers);

}  // namespace sconce::baking
