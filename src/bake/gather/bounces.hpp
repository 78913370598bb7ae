#pragma once

#include "bake/gather/links.hpp"
#include "bake/texels/neighbors.hpp"

namespace sconce::baking {

inline constexpr int kMostBounces = 400;  ///< Enough for a closed room that reflects 98%.

/// What the sparse gather says of a patch, for planning the final one.
struct Forecast {
    float brightness = 0;
    float rayVariance = 0;  ///< Of the brightness that one ray brings.
};

/// Says when further bounces would add next to nothing.
class Settling {
public:
    /// Takes the light of each patch before and after a bounce.
    void add(std::span<const glm::vec3> before, std::span<const glm::vec3> after);
    bool settled() const { return settled_; }

private:
    float lastGain_ = 1;
    bool settled_ = false;
};

/// Solves the bouncing of light between patches, along their links: a bounce costs a sum, and no rays.
class BounceSolver {
public:
    BounceSolver(const Geometry& geometry, const Atlas& atlas, const TexelSet& set, std::span<const Incoming> lampLight,
                 std::vector<Links> links);

    /// Bounces the light `most` times, or until it settles. Returns how often it did.
    int bounce(int most);
    bool settled() const { return settling_.settled(); }

    /// Averages each patch's light with its neighbours', since the sparse gather is noisy.
    void smooth(std::span<const Neighbors> neighbors);

    /// What each patch gathers by now, the lamps' direct light aside.
    const std::vector<glm::vec3>& gathered() const { return gathered_; }

    /// For a final gather that sees each patch reflect this radiance.
    std::vector<Forecast> forecast(std::span<const glm::vec3> reflected) const;

    /// The radiance that each address reflects, for the final gather to read.
    std::vector<glm::vec3> reflectedByAddress() const;

    /// The mean radiance that each patch reflects.
    std::vector<glm::vec3> reflectedByPatch() const;

    // Other light can bounce by the same links.
    Index patchAt(Index address) const { return address == kNone ? kNone : patchAt_[address]; }
    const Links& linksOf(Index patch) const { return links_[patch]; }
    const glm::vec3& texelAlbedo(Index texel) const { return albedos_[texel]; }
    const glm::vec3& patchAlbedo(Index patch) const { return patchAlbedos_[patch]; }
    /// The brightness that a patch gathers when each reflects this radiance, and the variance of one ray's.
    Forecast forecastAt(Index patch, std::span<const glm::vec3> reflected) const;

private:
    const Atlas& atlas_;
    const TexelSet& set_;
    std::span<const Incoming> lampLight_;
    std::vector<glm::vec3> albedos_;  ///< Of each texel.
    std::vector<glm::vec3> patchAlbedos_;
    std::vector<glm::vec3> reflectedLamps_;  ///< By each patch.
    std::vector<Index> patchAt_;
    std::vector<Links> links_;
    std::vector<glm::vec3> gathered_;
    Settling settling_;
};

}  // namespace sconce::baking
