#pragma once

#include <set>

#include "render/draw_scene/draw_scene.hpp"

namespace sconce::render {

inline constexpr gpu::Sampling kShadowSampling{.mips = false, .compare = true};

inline bool reaches(const Light& light, const Box& box) {
    return light.type == LightType::Directional || light.range <= 0 || box.distanceTo(light.position) < light.range;
}

/// The triangles of a spot's bulb, as `scene/bulb.hpp` tells one.
struct Bulb {
    /// Those of one instance.
    struct Part {
        int mesh = 0;
        glm::dvec3 lampInObject{0};
        std::set<std::size_t> firstIndices;

        /// A range of the mesh's indices, without these triangles.
        std::vector<gpu::IndexRange> restOf(const gpu::IndexRange& range) const;
    };

    std::map<int, Part> parts;  ///< By instance. A spot with no bulb has none.

    const Part* partIn(int instance) const { return parts.contains(instance) ? &parts.at(instance) : nullptr; }
};

/// Finds the spot's bulb, unless `bulb` has kept its place around the lamp, as in a torch.
void followBulb(const Light& spot, DrawScene& scene, Bulb& bulb);

/// A shadow map that is out of date. Maps are kept between frames, and drawn again only when their light, their view
/// or their casters change. If its target has a tint, that takes what the level's glass passes.
struct ShadowMap {
    const gpu::ShadowTarget* target = nullptr;
    int layer = 0;
    Viewpoint viewpoint;
    Casters casters = Casters::All;
    const Bulb* bulb = nullptr;               ///< What it leaves out.
    const gpu::ShadowTarget* base = nullptr;  ///< If there is one, its casters go over a copy of that one's layer.
};

}  // namespace sconce::render
