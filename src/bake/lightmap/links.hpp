#pragma once

#include "bake/lightmap/gatherer.hpp"

namespace sconce::baking {

/// What a few rays from one patch meet. No lamp changes it.
struct Links {
    std::vector<Index> patches;
    float weight = 0;        ///< Of each ray.
    glm::vec3 unbounced{0};  ///< From the sky and the emitters.
    float unbouncedRayVariance = 0;
};
SCONCE_FIELDS(Links, patches, weight, unbounced, unbouncedRayVariance);

/// For each address, the patch that its texel is in, if it has one.
std::vector<Index> patchesByAddress(const Atlas& atlas, const TexelSet& set);

/// A sparse gather, to suit a final one of `samples` for each texel.
std::vector<Links> findLinks(const Gatherer& gatherer, const Atlas& atlas, const TexelSet& set, int samples,
                             std::uint32_t seed, Job& job);

}  // namespace sconce::baking
