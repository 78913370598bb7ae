#pragma once

#include "bake/gather/gatherer.hpp"

namespace sconce::baking {

/// What a few rays from one place meet. No lamp changes it.
struct Links {
    std::vector<Index> patches;
    std::vector<Link> tinted;  ///< Those seen through coloured panes. They are kept apart, since most places have none.
    float weight = 0;          ///< Of each ray.
    glm::vec3 unbounced{0};    ///< From the sky and the emitters.
    float unbouncedRayVariance = 0;

    void add(const Link& link) {
        if (link.end == kNone) return;
        link.tint == glm::vec3(1) ? patches.push_back(link.end) : tinted.push_back(link);
    }

    /// Visits each ray's patch and tint.
    template <class Visitor>
    void forEach(const Visitor& visit) const {
        for (const Index patch : patches) visit(patch, glm::vec3(1));
        for (const Link& link : tinted) visit(link.end, link.tint);
    }

    /// The light that is gathered when each patch reflects this radiance.
    glm::vec3 gather(std::span<const glm::vec3> reflected) const {
        glm::vec3 sum(0);
        forEach([&](Index patch, const glm::vec3& tint) { sum += reflected[patch] * tint; });
        return sum * weight;
    }
};
SCONCE_FIELDS(Links, patches, tinted, weight, unbounced, unbouncedRayVariance);

/// For each address, the patch that its texel is in, if it has one.
std::vector<Index> patchesByAddress(const Atlas& atlas, const TexelSet& set);

/// A sparse gather, to suit a final one of `samples` for each texel.
std::vector<Links> findLinks(const Gatherer& gatherer, const Atlas& atlas, const TexelSet& set, int samples,
                             std::uint32_t seed, Workers& workers);

}  // namespace sconce::baking
