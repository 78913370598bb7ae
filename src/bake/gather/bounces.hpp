#pragma once

#include <glm/gtc/type_precision.hpp>

#include "bake/gather/gatherer.hpp"
#include "bake/gather/translucence.hpp"
#include "bake/texels/neighbors.hpp"

namespace sconce::baking {

/// What a few rays from one place meet. No lamp changes it.
struct Links {
    std::vector<Index> patches;
    std::vector<Link> tinted;  ///< Those seen through coloured panes. They are kept apart, since most places have none.
    float weight = 0;          ///< Of each ray.
    glm::vec3 unbounced{0};    ///< From the sky and the emitters.
    float unbouncedRayVariance = 0;
    std::vector<glm::i8vec3> toSky;  ///< The directions of the rays that escaped, times 127, if few did.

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
SCONCE_FIELDS(Links, patches, tinted, weight, unbounced, unbouncedRayVariance, toSky);

/// A sparse gather, to suit a final one of `samples` for each texel. Where the set is only a part of the level,
/// `surroundings` is the radiance of each address outside it, and counts as unbounced. Otherwise it is empty.
std::vector<Links> findLinks(const Gatherer& gatherer, const Atlas& atlas, const TexelSet& set, int samples,
                             std::uint32_t seed, std::span<const glm::vec3> surroundings, Workers& workers);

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
    /// Makes all but the last of the `bounces`, which is the final gather's. With no number it goes on until the light
    /// settles.
    BounceSolver(const Geometry& geometry, const Atlas& atlas, const TexelSet& set,
                 const std::vector<Neighbors>& neighbors, const std::vector<Incoming>& lampLight,
                 std::vector<Links>&& links, std::optional<int> bounces, const WarningSink& warn);

    /// The bounces that the light will have made after the final gather.
    int count() const { return count_; }

    /// The mean radiance that each patch reflects.
    const std::vector<glm::vec3>& reflected() const { return reflected_; }

    /// The radiance that each address reflects, for the final gather to read. Empty with no bounces.
    std::vector<glm::vec3> reflectedByAddress() const;

    std::vector<Forecast> forecast() const;

    /// For each patch, its links that bring several times their share of the light.
    std::vector<std::vector<Glimpse>> glimpses(const SkySampler& sky) const;

    /// For each texel, its direct light and what its patch gathers.
    std::vector<Incoming> roughLight() const;

    // Other light can bounce by the same links.
    Index patchAt(Index address) const { return address == kNone ? kNone : patchAt_[address]; }
    const Translucence& translucence() const { return translucence_; }
    const Links& linksOf(Index patch) const { return links_[patch]; }
    const glm::vec3& texelAlbedo(Index texel) const { return albedos_[texel]; }
    const glm::vec3& patchAlbedo(Index patch) const { return patchAlbedos_[patch]; }
    /// The brightness that a patch gathers when each reflects this radiance, and the variance of one ray's.
    Forecast forecastAt(Index patch, std::span<const glm::vec3> reflected) const;

private:
    std::vector<glm::vec3> reflectedByPatch() const;
    /// The lamps' light on each texel as it counts for what that reflects. `mixed` may be made to hold it.
    std::span<const Incoming> lampLightToReflect(std::vector<Incoming>& mixed) const;
    /// Returns whether the light has settled.
    bool bounce(int most);

    const Atlas& atlas_;
    const TexelSet& set_;
    std::span<const Incoming> lampLight_;
    std::vector<glm::vec3> albedos_;  ///< Of each texel.
    std::vector<glm::vec3> patchAlbedos_;
    std::vector<glm::vec3> reflectedLamps_;  ///< By each patch.
    std::vector<Index> patchAt_;
    Translucence translucence_;
    std::vector<Links> links_;
    std::vector<glm::vec3> gathered_;  ///< By each patch, the lamps' direct light aside.
    std::vector<glm::vec3> reflected_;
    int count_ = 0;
};

}  // namespace sconce::baking
