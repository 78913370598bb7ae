#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace sconce {

inline constexpr std::size_t kMostLiveParticles = 1'000'000;  ///< Of all the emitters of a scene or a world.

/// Each particle draws its own value, evenly from between the two.
struct Interval {
    float least = 0;
    float most = 0;
};

enum class ParticleBlend {
    Alpha,     ///< Sorted, back to front.
    Additive,  ///< Adds its colour times its alpha.
};

/// A source of particles: squares that face the camera. Times are in seconds, and angles in degrees.
struct ParticleEmitter {
    std::string name;
    std::uint32_t seed = 0;

    float rate = 0;                 ///< Particles each second.
    int burst = 0;                  ///< Particles at its start, all at once.
    float burstInterval = 0;        ///< If not 0, the burst comes again after this long.
    float delay = 0;                ///< Until its start.
    std::optional<float> duration;  ///< From its start until it stops. For ever, if absent.

    glm::vec3 position{0};
    glm::vec3 box{0};  ///< Particles start anywhere in a box of this size, around the position.
    glm::vec3 direction{0, 1, 0};
    float spread = 0;  ///< The most that a particle's direction differs; 180 is every way.
    Interval speed{1, 1};
    Interval life{1, 1};
    Interval scale{1, 1};  ///< Multiplies `sizes`.
    Interval rotation;     ///< At birth.
    Interval spin;         ///< Each second.

    glm::vec3 gravity{0};
    float drag = 0;              ///< Velocity falls as `exp(-drag * time)`.
    std::optional<float> floor;  ///< The height at which particles bounce.
    float bounce = 0.3f;         ///< The share of its speed that a particle keeps there.

    // Both are spread evenly over a particle's life.
    std::vector<float> sizes{0.1f};  ///< Widths, in metres.
    std::vector<glm::vec4> colors{glm::vec4(1)};

    /// Index into `Scene::materials`, whose colour, opacity and colour map multiply `colors`; -1 for a soft white disc.
    int material = -1;
    ParticleBlend blend = ParticleBlend::Alpha;
    bool lit = false;       ///< Multiplies the colour by the light of the probes.
    float softness = 0.2f;  ///< The distance from a surface, in metres, over which particles fade.
};

}  // namespace sconce
