#pragma once

#include "render/draw_scene/draw_scene.hpp"

namespace sconce::render {

/// Mirrors this near to one plane share a picture, and all within it of a mirror is left out: the mirror above all.
inline constexpr double kMirrorTolerance = 0.002;

/// A plane whose mirrors are worth a drawing of the world.
struct MirrorInView {
    FlatFace plane;  ///< It faces the eye.
    /// They are too smooth to blur or bend what they show, and so need neither its distances nor its mips.
    bool plain = false;
    /// The part of the view that they cover, where all of it runs from -1 to 1.
    glm::vec2 least{-1}, most{1};

    /// Whether a face lies in its plane, whichever way it faces. `place` is close to that face's triangles.
    bool serves(const FlatFace& face, const glm::dvec3& place) const;
};

/// The nearest floor that mirrors, and the three other planes whose mirrors are largest in view. Those that are tiny
/// or hidden behind the level are left out.
std::vector<MirrorInView> chooseMirrors(DrawScene& scene, const world::State& world, const Viewpoint& viewpoint);

}  // namespace sconce::render
