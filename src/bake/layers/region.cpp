#include "bake/layers/region.hpp"

namespace sconce::baking {

PatchRegion regionOf(const TexelSet& set, std::span<const Neighbors> neighbors, std::vector<Index> patches) {
    PatchRegion region{.patches = std::move(patches)};
    std::vector<Index> places(set.patches.size(), kNone);
    for (const Index patch : region.patches) {
        places[patch] = static_cast<Index>(region.set.patches.size());
        region.set.patches.emplace_back(set.patches[patch]).first = static_cast<Index>(region.set.texels.size());
        const std::span<const Texel> texels = set.texelsOf(set.patches[patch]);
        region.set.texels.insert(region.set.texels.end(), texels.begin(), texels.end());
    }
    if (neighbors.empty()) return region;
    for (const Index patch : region.patches) {
        Neighbors& kept = region.neighbors.emplace_back();
        for (const Index other : neighbors[patch]) {
            if (places[other] != kNone) kept.patches[kept.count++] = places[other];
        }
    }
    return region;
}

}  // namespace sconce::baking
