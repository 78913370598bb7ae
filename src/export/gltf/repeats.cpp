#include <cstring>

#include "core/containers.hpp"
#include "export/gltf/parts.hpp"
#include "formats/interchange/source/document.hpp"

namespace sconce::exporting {
namespace {

// In a plain copy, each accessor of floats has a view to itself.
template <class Value>
std::vector<Value> valuesOf(const GlbBuilder& glb, int accessor) {
    const ByteSpan bytes = glb.bufferView(glb.json().at("accessors").at(accessor).at("bufferView"));
    std::vector<Value> values(bytes.size() / sizeof(Value));
    std::memcpy(values.data(), bytes.data(), values.size() * sizeof(Value));
    return values;
}

// Gives the node the mesh of one copy.
void attachCopy(GlbBuilder& glb, Json mesh, Json lightmaps, std::size_t copy, Json& node) {
    for (std::size_t i = 0; i < lightmaps.size(); ++i) {
        if (!lightmaps[i].contains("rects")) continue;
        const std::array<float, 4> rect = lightmaps[i]["rects"].at(copy);
        Json& accessor = mesh.at("primitives").at(i).at("attributes").at("TEXCOORD_1");
        std::vector<glm::vec2> uvs = valuesOf<glm::vec2>(glb, accessor);
        for (glm::vec2& uv : uvs) uv = uv * glm::vec2(rect[0], rect[1]) + glm::vec2(rect[2], rect[3]);
        accessor = glb.addAttribute(uvs);
        lightmaps[i].erase("rects");
    }
    node["mesh"] = glb.add("meshes", std::move(mesh));
    node["extensions"][kLightExtension]["lightmaps"] = std::move(lightmaps);
}

template <class Value>
void poseEach(const GlbBuilder& glb, const Json& attributes, const char* attribute, const char* key,
              std::vector<Json>& nodes) {
    if (!attributes.contains(attribute)) return;
    const std::vector<Value> values = valuesOf<Value>(glb, attributes[attribute]);
    nodes.resize(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) nodes[i][key] = listOf(values[i]);
}

void separateNode(GlbBuilder& glb, Json& node) {
    const Json* own = extensionOf(node, kLightExtension);
    if (own == nullptr) return;
    const Json lightmaps = own->at("lightmaps"), mesh = glb.json().at("meshes").at(node.at("mesh").get<int>());
    if (std::none_of(lightmaps.begin(), lightmaps.end(), [](const Json& each) { return each.contains("rects"); }))
        return;
    const Json* instancing = extensionOf(node, kInstancingExtension);
    if (instancing == nullptr) return attachCopy(glb, mesh, lightmaps, 0, node);

    std::vector<Json> children(1);
    poseEach<glm::vec3>(glb, instancing->at("attributes"), "TRANSLATION", "translation", children);
    poseEach<glm::vec4>(glb, instancing->at("attributes"), "ROTATION", "rotation", children);
    poseEach<glm::vec3>(glb, instancing->at("attributes"), "SCALE", "scale", children);
    for (std::size_t copy = 0; copy < children.size(); ++copy) {
        attachCopy(glb, mesh, lightmaps, copy, children[copy]);
        node["children"].push_back(glb.add("nodes", std::move(children[copy])));
    }
    node.erase("mesh");
    for (const char* name : {kInstancingExtension, kLightExtension}) removeExtension(node, name);
}

}  // namespace

void separateRepeats(GlbBuilder& glb) {
    bool anyInstancing = false;
    for (int index = 0, count = glb.count("nodes"); index < count; ++index) {
        Json node = glb.json()["nodes"][index];
        separateNode(glb, node);
        anyInstancing = anyInstancing || extensionOf(node, kInstancingExtension) != nullptr;
        glb.json()["nodes"][index] = std::move(node);
    }
    if (!anyInstancing) unlistExtension(glb.json(), kInstancingExtension);
}

}  // namespace sconce::exporting
