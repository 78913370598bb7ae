#pragma once

#include <tuple>

#include "formats/gltf/glb_materials.hpp"

namespace sconce {

/// Writes meshes, with their materials, and makes the nodes that place them.
class GlbMeshWriter {
public:
    GlbMeshWriter(GlbBuilder& glb, const Scene& scene, BakedModelLayout layout)
        : glb_(glb), scene_(scene), layout_(layout), materials_(glb, scene, layout) {}

    /// A node's `mesh` and `matrix`. Nodes share their meshes, unless the layout is lightmapped.
    Json nodeFor(int mesh, int material, glm::mat4 placement, bool skinned = false);

private:
    int addMesh(const Mesh& mesh, int material, bool skinned);
    Json addAttributes(const Mesh& mesh, const Material& material);

    GlbBuilder& glb_;
    const Scene& scene_;
    BakedModelLayout layout_;
    GlbMaterialWriter materials_;
    std::map<std::tuple<int, int, bool>, int> sharedMeshes_;
};

}  // namespace sconce
