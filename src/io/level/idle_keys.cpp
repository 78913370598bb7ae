#include "io/level/idle_keys.hpp"

namespace sconce {

void warnOfIdleKeys(const JsonNode& root, const WarningSink& warn) {
    for (const std::string& name : root["materials"].keys()) {
        const JsonNode material = root["materials"][name];
        if (!material["shading"] && (material["metallic"] || material["metallic_map"] || material["roughness"]))
            warn(material.where() + R"(: metallic and roughness do nothing without "shading": "pbr")");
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
