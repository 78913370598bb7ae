#pragma once

#include "assets/meshes/flat_faces.hpp"
#include "render/common/viewpoint.hpp"
#include "render/draw_scene/gpu_mesh.hpp"

namespace sconce::render {

/// A run of a mirror's triangles that lie in one of its flat faces, or in none.
struct Pane {
    gpu::IndexRange range;
    Box box;
    std::optional<FlatFace> face;
    /// Of a rectangle around them in that face, in turn, and relative to the middle of `box`.
    std::array<glm::vec3, 4> corners{};
};

inline FlatFace topOf(const Box& box) {
    return {.point = {box.center.x, box.top(), box.center.z}};
}

/// All the triangles of a placed mesh. Empty for a floor, which mirrors at its top whatever its shape.
std::vector<Pane> panesOf(const GpuMesh& mesh, const glm::mat4& worldFromMesh);

}  // namespace sconce::render
