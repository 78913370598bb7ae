#include "bake/gather/links.hpp"

#include <algorithm>

#include "core/random.hpp"

namespace sconce::baking {

std::vector<Index> patchesByAddress(const Atlas& atlas, const TexelSet& set) {
    std::vector<Index> patchAt(atlas.addressCount(), kNone);
    for (Index patch = 0; patch < set.patches.size(); ++patch) {
        for (const Texel& texel : set.texelsOf(set.patches[patch])) patchAt[texel.address] = patch;
    }
    return patchAt;
}

std::vector<Links> findLinks(const Gatherer& gatherer, const Atlas& atlas, const TexelSet& set, int samples,
                             std::uint32_t seed, Workers& workers) {
    const int raysPerPatch = std::clamp(samples, 32, 192);
    const std::vector<Index> patchAt = patchesByAddress(atlas, set);
    std::vector<Links> all(set.patches.size());
    const auto linkPatch = [&](std::size_t index) {
        const Patch& patch = set.patches[index];
        const int texels = static_cast<int>(patch.count);
        const int rays = std::min((raysPerPatch + texels - 1) / texels, raysPerPatch / 4);
        std::vector<Link> toAddresses;
        std::array<Estimate, kPatchTexels> estimates;
        gatherer.gather(set, patch,
                        {.samples = rays, .seed = hash(hash(seed, kLinksStream), index), .links = &toAddresses},
                        estimates);

        Links& links = all[index];
        links.weight = 1 / static_cast<float>(rays * texels);
        for (int t = 0; t < texels; ++t) links.unbounced += estimates[t].light.color / static_cast<float>(texels);
        links.unbouncedRayVariance = estimates[0].variance * static_cast<float>(rays);
        links.patches.reserve(toAddresses.size());
        for (const Link& link : toAddresses) links.add({patchAt[link.end], link.tint});
    };
    workers.share(all.size(), linkPatch, [&](std::size_t i, Archive& archive) { archive(all[i]); });
    return all;
}

}  // namespace sconce::baking
