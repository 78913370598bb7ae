#pragma once

#include "formats/gltf/glb_writer.hpp"

namespace sconce {

/// A model as its author made it, in glTF, but for the triangles and materials that its scene has.
struct SourceModel {
    /// Where one of the model's parts belongs.
    struct Part {
        int node = 0;
        int primitive = -1;  ///< Of the node's mesh. Only a model that was glTF has meshes here.
        int copy = 0;        ///< With EXT_mesh_gpu_instancing.
        glm::mat4 nodeFromMesh{1};
        /// Its mesh with the skin and the morph targets, where it has those and the model has clips.
        std::shared_ptr<const Mesh> bending;
    };

    /// One of the document's materials, as Sconce read it.
    struct ReadMaterial {
        Material material;
        int firstUvs = 0;  ///< The `TEXCOORD_n` that became its meshes' first UV set.
    };

    std::string name;
    GlbBuilder document;
    std::vector<Part> parts;
    std::vector<int> nodes;                 ///< The document's node for each of the rig's.
    std::vector<int> roots;                 ///< Of the scene that is shown.
    std::vector<glm::dmat4> modelFromNode;  ///< For each of the document's nodes.
    std::map<int, ReadMaterial> materials;
    std::map<std::string, int> clips;  ///< The animation of each.
};

/// `names` and `extras` are for its parts and its nodes, and may be empty.
SourceModel sourceOfPrefab(const Prefab& prefab, const std::vector<Mesh>& meshes,
                           const std::vector<std::string>& names = {}, const std::vector<std::string>& extras = {});

}  // namespace sconce
