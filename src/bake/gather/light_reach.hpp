#pragma once

#include "bake/texels/texels.hpp"
#include "bake/trace/lamp.hpp"
#include "bake/trace/light_samplers.hpp"

// Which lights are worth trying at a place, so that a level of many rooms does not try each light in all of them.

namespace sconce::baking {

inline const Bounds kEverywhere{glm::vec3(-std::numeric_limits<float>::infinity()),
                                glm::vec3(std::numeric_limits<float>::infinity())};

/// With no more lights than this, every one is tried everywhere.
inline constexpr std::size_t kFewLights = 8;

inline bool overlap(const Bounds& a, const Bounds& b) {
    return glm::all(glm::lessThanEqual(a.min, b.max)) && glm::all(glm::lessThanEqual(b.min, a.max));
}

inline Bounds boxAround(const Patch& patch) {
    return {patch.center.position - kPatchSide * patch.texelSize, patch.center.position + kPatchSide * patch.texelSize};
}

/// Where a light shines straight, with every door shut.
struct LightReach {
    Bounds lit = kEverywhere;  ///< Around all that many rays from it came to.
    Bounds origin;
    float intensity = 0;
};

LightReach reachOf(const Tracer& tracer, const Lamp& lamp);
LightReach reachOf(const Tracer& tracer, const EmitterTree& emitters);

class LightFinder {
public:
    explicit LightFinder(std::vector<LightReach> lights) : lights_(std::move(lights)) {}
    LightFinder(const Tracer& tracer, std::span<const Lamp> lamps);

    /// In rising order: the lights that reach the place, and the strongest few of the rest, which may shine through a
    /// keyhole that their rays missed.
    std::vector<Index> near(const Bounds& place) const;

private:
    std::vector<LightReach> lights_;
};

}  // namespace sconce::baking
