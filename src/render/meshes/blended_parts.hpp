#pragma once

#include <map>

#include "render/draw_scene/draw_scene.hpp"
#include "render/meshes/blend_order.hpp"
#include "render/meshes/blended_mesh.hpp"

namespace sconce::render {

/// One draw of something that blends.
struct BlendedPart {
    DrawItem item;
    gpu::VertexArray* vertices = nullptr;  ///< The item's range is of these.
    glm::vec3 facing{0};                   ///< In world space, if it is flat or nearly so.
    Cuts cuts;
};

/// The instances that blend, taken apart and put in order for a viewpoint.
class BlendedParts {
public:
    explicit BlendedParts(DrawScene& scene) : scene_(scene) {}

    /// Drops all that it holds of a mesh.
    void free(int mesh) { meshes_.erase(mesh); }

    /// From back to front, all that is in view of the instances of these items. An instance's items must follow each
    /// other. The result lasts until the next call.
    const std::vector<BlendedPart>& inOrder(std::span<const DrawItem> items, const Viewpoint& viewpoint);

    bool hasBothSides(const DrawInstance& instance) { return entryOf(instance).mesh.hasBothSides; }

private:
    // An instance's own indices, which serve until the eye has moved some way from where they were sorted.
    struct Sorted {
        gpu::VertexArray vertices;
        glm::vec3 eye{0};
        float reach = 0;
    };
    struct Entry {
        BlendedMesh mesh;
        std::map<std::pair<int, bool>, Sorted> sorted;  ///< By instance, and by whether the view is in a mirror.
    };

    Entry& entryOf(const DrawInstance& instance);
    gpu::VertexArray& verticesFor(const DrawInstance& instance, const Viewpoint& viewpoint);
    void addInstance(const DrawItem& item, const Viewpoint& viewpoint);

    DrawScene& scene_;
    std::map<int, Entry> meshes_;

    // Refilled for each drawing.
    std::vector<BlendedPart> whole_;
    std::vector<BlendedShape> shapes_;
    std::vector<BlendedPart> ordered_;
};

}  // namespace sconce::render
