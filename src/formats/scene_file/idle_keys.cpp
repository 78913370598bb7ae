#include "formats/scene_file/idle_keys.hpp"

#include "formats/scene_file/scene_keys.hpp"

namespace sconce {
namespace {

void warnOfIdleTransmission(const JsonNode& node, const WarningSink& warn) {
    const Material material = readMaterial(node, [](const JsonNode& /*image*/) { return 0; });
    if (material.transmission == 0) return;
    if (material.shading == Shading::Pbr && material.metallic == 1 && !material.map(MapSlot::Metallic))
        warn(node.where() + ": transmission does nothing where metallic is 1");
    if (material.color == glm::vec3(0)) warn(node.where() + ": transmission passes no light where the color is black");
}

}  // namespace

void warnOfIdleKeys(const JsonNode& root, const WarningSink& warn) {
    for (const std::string& name : root["materials"].keys()) {
        const JsonNode material = root["materials"][name];
        if (!material["shading"] && (material["metallic"] || material["metallic_map"] || material["roughness"]))
            warn(material.where() + R"(: metallic and roughness do nothing without "shading": "pbr")");
        warnOfIdleTransmission(material, warn);
    }
    for (const JsonNode& light : root["lights"].items()) {
        const bool aimed = light["position"] && light["direction"];
        if (!light["type"] && (aimed || light["outer_cone"] || light["inner_cone"]))
            warn(light.where() + R"(: it is no spot without "type": "spot")");
    }
    for (const JsonNode& emitter : root["emitters"].items()) {
        if (!emitter["rate"] && !emitter["burst"])
            warn(emitter.where() + ": it emits nothing without a rate or a burst");
    }
}

}  // namespace sconce
