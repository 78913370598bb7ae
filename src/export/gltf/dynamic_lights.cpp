#include "core/math.hpp"
#include "export/gltf/parts.hpp"
#include "formats/interchange/assembly/portable_model.hpp"
#include "formats/interchange/source/document.hpp"
#include "formats/scene_file/scene_keys.hpp"
#include "scene/light_shape.hpp"

namespace sconce::exporting {
namespace {

// glTF has no area lights and no profiles. This is a spot with the same peak and about the same power, or else a
// point with the same power.
Light punctualLike(Light light) {
    constexpr float kShareOfPanel = 0.25f;  // Its mean intensity over all directions, as a share of the greatest.
    const bool area = light.type == LightType::Area;
    const float share = area ? kShareOfPanel : meanOfProfile(light.profile);
    if (area) light.intensity *= areaOf(light);
    if (light.type == LightType::Point && (share > 0.5f || light.profile.pixels.front() < share)) {
        light.intensity *= share;
        return light;
    }
    // Each is 1 less the cosine of a cone. A spot's share is a third of the inner one, plus a sixth of the outer.
    const float outer = std::min(4 * share, 1.0f), inner = std::min(3 * share - outer / 2, outer);
    if (light.type != LightType::Spot) light.innerCone = light.outerCone = 90;
    light.type = LightType::Spot;
    light.innerCone = std::min(light.innerCone, glm::degrees(std::acos(1 - inner)));
    light.outerCone = std::min(light.outerCone, glm::degrees(std::acos(1 - outer)));
    return light;
}

}  // namespace

Json addDynamicLight(GlbBuilder& glb, const Light& own) {
    const Light light = own.type == LightType::Area || hasProfile(own) ? punctualLike(own) : own;
    const float peak = std::max(maxComponent(light.color), 1.0f);
    Json json{{"name", light.name},
              {"type", wordFor(light.type, kLightTypeWords)},
              {"color", listOf(light.color / peak)},
              {"intensity", light.intensity * light.level * peak}};
    if (light.range > 0 && light.type != LightType::Directional) json["range"] = light.range;
    if (light.type == LightType::Spot) {
        const float outer = glm::radians(std::min(light.outerCone, 89.99f));  // The inner one must be less than this.
        json["spot"] = {{"innerConeAngle", std::min(glm::radians(light.innerCone), 0.999f * outer)},
                        {"outerConeAngle", outer}};
    }
    Json node = nodeFacing(light.name, light.position, light.direction, {0, 1, 0});
    glb.addExtension(node, kLampsExtension, Json::object());
    Json& lights = glb.json()["extensions"][kLampsExtension]["lights"];
    node["extensions"][kLampsExtension]["light"] = lights.size();
    lights.push_back(std::move(json));
    return {{"node", glb.addRoot(std::move(node))}, {"intensity", light.intensity * peak}};
}

}  // namespace sconce::exporting
