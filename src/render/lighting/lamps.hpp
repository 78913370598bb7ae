#pragma once

#include <vector>

#include "render/lighting/lamp_profiles.hpp"
#include "render/shadows/lamp_shadows.hpp"

namespace sconce::render {

/// A light's colour and intensity, as its dimmer stands.
glm::vec3 strengthOf(const Light& light);

/// Only a bake turns a glowing surface into light, so a scene with no other would be black until then.
/// For such a scene, this gives each plain emitter a lamp of the same power. For any other it is empty.
std::vector<Light> lampsForEmitters(const Scene& scene);

/// The real-time lights other than the sun, from which each draw takes those that reach it.
class Lamps {
public:
    static constexpr std::size_t kMaxPerDraw = 32;  // As in lights.glsl.

    /// Empties the list for a frame that is seen from `eye`.
    void reset(const glm::dvec3& eye);
    /// A lamp that is dark is left out. `profile` may be null.
    void add(const Light& light, const LampShadows::Maps& shadow, const LampProfiles::Entry* profile);

    bool anyReaches(const Box& box) const;
    /// Whether no more than `kMaxPerDraw` do.
    bool fitOneDraw(const Box& box) const;

    /// Gives a program the lamps that are strongest in `box`. Any more of them become an even glow.
    void bind(const gpu::Program& program, const Box& box) const;

private:
    struct Lamp {
        const Light* light;
        std::array<glm::vec4, 4> uniforms;
        glm::vec4 shape{0};
        float meanOfProfile = 1;
    };
    struct Candidate {
        float strength;
        const Lamp* lamp;
    };

    glm::dvec3 eye_{0};
    std::vector<Lamp> lamps_;
    mutable std::vector<Candidate> candidates_;  // Only so that its memory is reused.
};

}  // namespace sconce::render
