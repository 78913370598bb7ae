#include "formats/gltf/glb_meshes.hpp"

#include <algorithm>

namespace sconce {
namespace {

// glTF allows a node only a translation, a rotation and a scale: its axes must be square to each other.
bool suitsNode(const glm::mat4& transform) {
    for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec3 a = transform[axis], b = transform[(axis + 1) % 3];
        if (!(std::abs(glm::dot(a, b)) < 1e-6 * glm::length(a) * glm::length(b))) return false;
    }
    return true;
}

}  // namespace

Json GlbMeshWriter::nodeFor(int mesh, int material, glm::mat4 placement, bool skinned) {
    const Mesh& source = scene_.meshes[mesh];
    Json node;
    if (!suitsNode(placement)) {
        // The translation stays on the node, so that a level far from the origin keeps its precision.
        node["mesh"] = addMesh(transformed(source, glm::dmat4(glm::dmat3(placement))), material, skinned);
        const glm::vec4 translation = placement[3];
        placement = glm::mat4(1);
        placement[3] = translation;
    } else {
        const auto [entry, added] = sharedMeshes_.try_emplace({mesh, material, skinned});
        if (added || layout_.lightmapped) entry->second = addMesh(source, material, skinned);
        node["mesh"] = entry->second;
    }
    if (placement != glm::mat4(1)) node["matrix"] = listOf(placement);
    return node;
}

int GlbMeshWriter::addMesh(const Mesh& mesh, int material, bool skinned) {
    Json attributes = addAttributes(mesh, scene_.materials[material]);
    if (skinned) {
        attributes["JOINTS_0"] = glb_.addAttribute(mesh.joints);
        attributes["WEIGHTS_0"] = glb_.addAttribute(mesh.weights);
    }
    const Json primitive{{"attributes", attributes},
                         {"indices", glb_.addIndices(mesh.indices, mesh.positions.size())},
                         {"material", materials_.indexOf(material)}};
    return glb_.add("meshes", {{"name", mesh.name}, {"primitives", Json::array({primitive})}});
}

Json GlbMeshWriter::addAttributes(const Mesh& mesh, const Material& material) {
    Bounds bounds;
    for (const glm::vec3& position : mesh.positions) bounds.add(position);
    Json attributes{
        {"POSITION", glb_.addAttribute(mesh.positions, {{"min", listOf(bounds.min)}, {"max", listOf(bounds.max)}})},
        {"NORMAL", glb_.addAttribute(mesh.normals)}};
    if (!mesh.tangents.empty()) attributes["TANGENT"] = glb_.addAttribute(mesh.tangents);
    if (!mesh.colors.empty()) {
        std::vector<glm::vec4> colors = mesh.colors;
        for (glm::vec4& color : colors) color = glm::clamp(color, 0.0f, 1.0f);
        attributes["COLOR_0"] = glb_.addAttribute(colors);
    }

    // glTF numbers UV sets without gaps, so one that the mesh lacks is written as zeros where a later one follows.
    std::vector<const std::vector<glm::vec2>*> sets{&mesh.uvs[0]};
    if (layout_.lightmapped) sets.push_back(&mesh.lightmapUvs);
    const auto readsSecondSet = [](const Map& map) { return map && map.uvSet == 1; };
    if (std::any_of(material.maps.begin(), material.maps.end(), readsSecondSet)) sets.push_back(&mesh.uvs[1]);
    for (std::size_t i = 0; i < sets.size(); ++i) {
        attributes["TEXCOORD_" + std::to_string(i)] =
            sets[i]->empty() ? glb_.addAttribute(std::vector(mesh.positions.size(), glm::vec2(0)))
                             : glb_.addAttribute(*sets[i]);
    }
    return attributes;
}

}  // namespace sconce
