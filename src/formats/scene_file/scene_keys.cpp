#include "formats/scene_file/scene_keys.hpp"

#include <fmt/core.h>

#include "formats/model/defaults.hpp"

namespace sconce {
namespace {

void readRadiance(const JsonNode& node, Light& light) {
    node["name"].read(light.name);
    node["color"].readColor(light.color);
    node["intensity"].read(light.intensity, kNotNegative);
    node["direction"].readDirection(light.direction);
    readSwitchAndSize(node, light);
}

Light readLight(const JsonNode& node) {
    Light light;
    if (node["direction"] && !node["position"]) light.type = LightType::Directional;
    node["type"].readWord(light.type, kLightTypeWords);
    readRadiance(node, light);
    if (light.level != 1 && light.mode == LightMode::Baked) {
        node["level"].fail("dims only a light whose mode is switchable or dynamic");
    }
    node["position"].readPoint(light.position);
    node["range"].read(light.range, kNotNegative);
    node["outer_cone"].read(light.outerCone, {0, 90});
    node["inner_cone"].read(light.innerCone, {0, 90});
    if (light.innerCone > light.outerCone) {
        node["inner_cone"].fail(fmt::format("must not be wider than outer_cone, which is {}", light.outerCone));
    }
    return light;
}

void readSky(const JsonNode& node, Scene& scene, const std::function<HdrImage(const JsonNode&)>& loadSky) {
    Sky& sky = scene.sky;
    const JsonNode color = node["color"], image = node["image"], sun = node["sun"];
    const bool hasGradient = node["zenith"] || node["horizon"] || node["ground"];
    if (int{bool(color)} + int{bool(image)} + int{hasGradient} > 1) {
        node.fail("give only one of color, image, or a gradient's zenith, horizon and ground");
    }
    if (hasGradient || (sun && !color)) sky.type = SkyType::Gradient;
    color.readColor(sky.color);
    node["zenith"].readColor(sky.zenith);
    node["horizon"].readColor(sky.horizon);
    node["ground"].readColor(sky.ground);
    node["intensity"].read(sky.intensity, kNotNegative);
    node["rotation"].read(sky.rotation);
    if (image) {
        sky.type = SkyType::Image;
        sky.image = loadSky(image);
    }
    if (sun) readRadiance(sun, scene.lights.emplace_back(defaultSun()));
}

}  // namespace

void checkVersion(const JsonNode& root, int newest) {
    const JsonNode node = root["version"];
    if (!node) node.fail(fmt::format("is missing; add \"version\": {}", newest));
    if (const int version = node.integer(1); version > newest) {
        node.fail(fmt::format("{} is newer than this Sconce, which reads up to {}", version, newest));
    }
}

void readCamera(const JsonNode& node, Camera& camera) {
    node["position"].readPoint(camera.position);
    node["look_at"].readPoint(camera.lookAt);
    node["up"].readDirection(camera.up);
    node["fov"].read(camera.fov, {0.01, 179});
    if (node && camera.position == camera.lookAt) node.fail("position and look_at are the same point");
}

void readEnvironment(const JsonNode& root, Scene& scene, const std::function<HdrImage(const JsonNode&)>& loadSky) {
    for (const JsonNode& light : root["lights"].items()) scene.lights.push_back(readLight(light));
    readSky(root["sky"], scene, loadSky);
    root["ambient"].readColor(scene.ambient);
    root["fog"]["color"].readColor(scene.fog.color);
    root["fog"]["density"].read(scene.fog.density, kNotNegative);
    root["exposure"].read(scene.exposure, kNotNegative);
}

void readSwitchAndSize(const JsonNode& node, Light& light) {
    node["mode"].readWord(light.mode, kLightModeWords);
    node["level"].read(light.level, kZeroToOne);
    node["angle"].read(light.angle, {0, 180});
    node["radius"].read(light.radius, kNotNegative);
}

void readBakeKeys(const JsonNode& node, Instance& instance) {
    node["kind"].readWord(instance.kind, kKindWords);
    node["lightmap_scale"].read(instance.lightmapScale, {kLeastLightmapScale, kMostLightmapScale});
    node["lightmap_uvs"].readWord(instance.keepLightmapUvs, kLightmapUvsWords);
    node["planar_reflection"].read(instance.planarReflection);
}

}  // namespace sconce
