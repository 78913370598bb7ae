#pragma once

#include "bake/texels/neighbors.hpp"

namespace sconce::baking {

/// Some of a level's patches as a set of their own, so that a stage costs only as much as they do.
struct PatchRegion {
    std::vector<Index> patches;  ///< Their numbers in the whole, rising.
    TexelSet set;
    std::vector<Neighbors> neighbors;  ///< Within the region.
};

/// `neighbors` may be empty, if the region's are not needed.
PatchRegion regionOf(const TexelSet& set, std::span<const Neighbors> neighbors, std::vector<Index> patches);

}  // namespace sconce::baking
