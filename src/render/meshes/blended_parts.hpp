#pragma once

#include <map>

#include "render/draw_scene/mesh_parts.hpp"
#include "render/meshes/blend_order.hpp"
#include "render/meshes/blended_mesh.hpp"

namespace sconce::render {

/// One draw of something that blends.
struct BlendedPart {
    Part part;
    gpu::VertexArray* vertices = nullptr;  ///< Its piece's range is of these.
    glm::vec3 facing{0};                   ///< In world space, if it is flat or nearly so.
    Cuts cuts;
};

/// The instances that blend, taken apart and put in order for a viewpoint.
class BlendedParts {
public:
    explicit BlendedParts(const world::State& world) : world_(world) {}

    /// From back to front, all that is in view of the instances which `seen` are parts of. An instance's parts must
    /// follow each other. The result lasts until the next call.
    const std::vector<BlendedPart>& inOrder(std::span<const Part* const> seen, const Viewpoint& viewpoint);

    bool isTwinned(const Part& part) { return meshOf(part).twinned; }

private:
    // An instance's own indices, which serve until the eye has moved some way from where they were sorted.
    struct Sorted {
        const BlendedMesh* mesh = nullptr;
        gpu::VertexArray vertices;
        glm::vec3 eye{0};
        float reach = 0;
    };

    const BlendedMesh& meshOf(const Part& part);
    gpu::VertexArray& verticesFor(const Part& part, const Viewpoint& viewpoint);
    void addInstance(const Part& part, const Viewpoint& viewpoint);

    const world::State& world_;
    std::map<const GpuMesh*, BlendedMesh> meshes_;
    std::map<std::pair<int, bool>, Sorted> sorted_;  ///< By instance, and by whether the view is in a mirror.

    // Refilled for each drawing.
    std::vector<BlendedPart> whole_;
    std::vector<BlendedShape> shapes_;
    std::vector<BlendedPart> ordered_;
};

}  // namespace sconce::render
