#include "formats/scene_file/scene_keys.hpp"

namespace sconce {
namespace {

// These keys may stand in a material, for all of its maps, or in one map.
void readSampling(const JsonNode& node, Map& map) {
    glm::vec2 scale(map.transform[0][0], map.transform[1][1]);
    node["uv_scale"].readOneOrAll({&scale.x, 2});
    map.transform[0][0] = scale.x;
    map.transform[1][1] = scale.y;
    node["uv_offset"].read({&map.transform[2].x, 2});
    node["uv_matrix"].read({&map.transform[0].x, 6});
    if (const JsonNode uvSet = node["uv_set"]) map.uvSet = uvSet.integer(0, 1);
    node["wrap"].readWord(map.wrapU, kWrapWords);
    node["wrap"].readWord(map.wrapV, kWrapWords);
    node["wrap_u"].readWord(map.wrapU, kWrapWords);
    node["wrap_v"].readWord(map.wrapV, kWrapWords);
    node["filter"].readWord(map.nearest, kFilterWords);
}

void readMaps(const JsonNode& node, const std::function<int(const JsonNode&)>& textureOf, Material& material) {
    Map shared;
    readSampling(node, shared);
    for (int slot = 0; slot < kMapSlotCount; ++slot) {
        const JsonNode entry = node[kMapKeys[slot]];
        if (!entry) continue;
        Map& map = material.maps[slot] = shared;
        map.texture = textureOf(entry.isObject() ? entry["image"] : entry);
        if (!entry.isObject()) continue;
        readSampling(entry, map);
        entry["channel"].readWord(map.channel, kChannelWords);
    }
}

}  // namespace

Material readMaterial(const JsonNode& node, const std::function<int(const JsonNode&)>& textureOf) {
    Material material;
    readMaps(node, textureOf, material);
    // A map multiplies its value, and nobody gives a map so that it may be multiplied by zero.
    if (material.map(MapSlot::Emission)) material.emission = glm::vec3(1);
    if (material.map(MapSlot::Specular)) material.specular = glm::vec3(1);
    if (material.map(MapSlot::Metallic)) material.metallic = 1;
    if (material.map(MapSlot::Transmission)) material.transmission = 1;

    node["shading"].readWord(material.shading, kShadingWords);
    node["color"].readColor(material.color, kZeroToOne);
    node["emission"].readColor(material.emission);
    node["specular"].readColor(material.specular);
    node["shininess"].read(material.shininess, kNotNegative);
    node["gloss"].read(material.gloss, kNotNegative);
    node["reflectivity"].read(material.reflectivity, kZeroToOne);
    node["metallic"].read(material.metallic, kZeroToOne);
    node["roughness"].read(material.roughness, kZeroToOne);
    node["transmission"].read(material.transmission, kZeroToOne);
    node["alpha_mode"].readWord(material.alphaMode, kAlphaModeWords);
    node["opacity"].read(material.opacity, kZeroToOne);
    node["alpha_cutoff"].read(material.alphaCutoff, kNotNegative);
    node["double_sided"].read(material.doubleSided);
    node["normal_scale"].read(material.normalScale);
    node["normal_y"].readWord(material.normalYDown, kNormalYWords);
    node["occlusion_strength"].read(material.occlusionStrength, kZeroToOne);
    node["hide_tiling"].read(material.hideTiling);
    return material;
}

}  // namespace sconce
