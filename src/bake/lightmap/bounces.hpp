#pragma once

#include "bake/lightmap/gatherer.hpp"
#include "bake/lightmap/neighbors.hpp"

namespace sconce::baking {

/// What the sparse gather says of a patch, for planning the final one.
struct Forecast {
    float brightness = 0;
    float rayVariance = 0;  ///< Of the brightness that one ray brings.
};

/// Solves the bouncing of light between patches. One sparse gather finds which patches see which;
/// after that a bounce costs a sum, and no rays.
class BounceSolver {
public:
    BounceSolver(const Geometry& geometry, const Atlas& atlas, const TexelSet& set,
                 std::span<const Incoming> lampLight);

    void link(const Gatherer& gatherer, int raysPerPatch, std::uint32_t seed, Job& job);

    /// Bounces the light `most` times, or until it settles. Returns how often it did.
    int bounce(int most);
    bool settled() const { return settled_; }

    /// Averages each patch's light with its neighbours', since the sparse gather is noisy.
    void smooth(std::span<const Neighbors> neighbors);

    /// What each patch gathers by now, the lamps' direct light aside.
    const std::vector<glm::vec3>& gathered() const { return gathered_; }

    /// `bounced` says whether the final gather will see the light that surfaces reflect.
    std::vector<Forecast> forecast(bool bounced) const;

    /// The radiance that each address reflects, for the final gather to read.
    std::vector<glm::vec3> reflectedByAddress() const;

private:
    struct Links {
        std::vector<Index> patches;
        float weight = 0;
        glm::vec3 unbounced{0};  ///< From the sky and the emitters.
        float unbouncedRayVariance = 0;
    };

    std::vector<glm::vec3> reflectedByPatch() const;

    const Atlas& atlas_;
    const TexelSet& set_;
    std::span<const Incoming> lampLight_;
    std::vector<glm::vec3> albedos_;  ///< Of each texel.
    std::vector<glm::vec3> patchAlbedos_;
    std::vector<glm::vec3> reflectedLamps_;  ///< By each patch.
    std::vector<Links> links_;
    std::vector<glm::vec3> gathered_;
    bool settled_ = false;
};

}  // namespace sconce::baking
