#pragma once

#include "formats/interchange/assembly/material_table.hpp"
#include "formats/interchange/assembly/mesh_packer.hpp"
#include "formats/interchange/assembly/placed_models.hpp"

namespace sconce {

/// Gives nodes the meshes that a bake has made of their own, and says where their light is. Nodes that had one mesh
/// still do, wherever the bake has kept it shared.
class NodeMeshes {
public:
    /// With `exact`, static meshes are neither quantised nor reordered.
    NodeMeshes(const Scene& scene, GlbBuilder& glb, DocumentMerger& merger, MaterialTable& materials, bool exact)
        : scene_(scene), glb_(glb), merger_(merger), materials_(materials), packer_(glb), exact_(exact) {}

    /// `own` is a node of the model, and `node` what it has become.
    Json filled(const PlacedModel& placed, int own, Json node);

    /// A node for a lightmapped mesh that no model had.
    Json nodeFor(const Mesh& mesh, const Material& material, int page);

    void finish() { packer_.finish(); }

private:
    /// One mesh for some copies of a node. Without EXT_mesh_gpu_instancing, a node has one copy.
    struct Batch {
        std::vector<glm::mat4> copies;
        std::vector<Json> lightmaps;  ///< For each surface.
    };

    int meshFor(const PlacedModel& placed, int own, std::span<const PlacedSurface> surfaces);
    Json primitiveFor(const PlacedModel& placed, int own, const PlacedSurface& surface);
    void attach(int mesh, const Batch& batch, Json& node);
    Json childFor(const std::vector<glm::mat4>& copies);

    const Scene& scene_;
    GlbBuilder& glb_;
    DocumentMerger& merger_;
    MaterialTable& materials_;
    MeshPacker packer_;
    bool exact_;
    std::map<std::tuple<const Mesh*, std::vector<float>, bool>, Json> geometries_;
    std::map<std::string, int> meshes_;  ///< By their JSON and their pages.
};

}  // namespace sconce
