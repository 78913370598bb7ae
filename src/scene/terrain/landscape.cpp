#include "sconce/landscape.hpp"

#include <algorithm>

#include <glm/trigonometric.hpp>

#include "assets/terrain/terrain_survey.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"
#include "scene/terrain/ground_materials.hpp"

namespace sconce {
namespace {

// The same blades as `grass`, dried out.
TerrainLayer addHeath(Scene& scene, TerrainLayer grass) {
    Material material = scene.materials[grass.material];
    material.name = "heath";
    material.color = {0.27f, 0.27f, 0.09f};
    grass.material = addTo(scene.materials, std::move(material));
    return grass;
}

// Around what rises above the water, or around everything if nothing does.
Bounds boundsOfLand(const Terrain& terrain, const std::optional<Water>& water) {
    constexpr int kSteps = 128;
    Bounds land;
    for (int i = 0; water && i < kSteps * kSteps; ++i) {
        const glm::vec2 xz = (glm::vec2(i % kSteps, i / kSteps) / (kSteps - 1.0f) - 0.5f) * terrain.size;
        if (const float height = heightAt(terrain, xz); height > water->level) land.add(glm::vec3(xz.x, height, xz.y));
    }
    return land.size().x > 0 ? land : boundsOf(terrain);
}

Camera overlookingCamera(const Bounds& bounds) {
    const float span = maxComponent(bounds.size());
    const glm::vec3 middle(bounds.center().x, glm::mix(bounds.min.y, bounds.max.y, 0.3f), bounds.center().z);
    const glm::vec3 eye(middle.x + 0.1f * span, std::max(bounds.max.y + 0.1f * span, middle.y + 0.22f * span),
                        bounds.max.z + 0.12f * span);
    return {.position = eye, .lookAt = middle, .fov = 50};
}

}  // namespace

void addDefaultLayers(Scene& scene) {
    Terrain& terrain = scene.terrain.value();
    const TerrainSurvey land = scene.water ? TerrainSurvey(terrain, scene.water->level) : TerrainSurvey(terrain);
    const float foot = land.height(0), relief = land.height(1) - foot;
    const auto up = [&](float share) { return foot + share * relief; };

    const TerrainLayer grass = addGround(scene, Ground::Grass);
    terrain.layers = {grass};
    if (relief > 0) {
        TerrainLayer& heath = terrain.layers.emplace_back(addHeath(scene, grass));
        heath.height = {.from = land.height(0.68f), .fade = 0.45f * relief};
    }
    if (relief > 0 || scene.water) {
        constexpr float kHighestBeach = 6;
        const float beach = std::clamp(land.height(0.04f) - foot, 0.8f, kHighestBeach);
        TerrainLayer& sand = terrain.layers.emplace_back(addGround(scene, Ground::Sand));
        sand.height = scene.water ? Band{.to = scene.water->level + beach, .fade = 0.6f * beach}
                                  : Band{.to = std::min(land.height(0.015f), up(0.06f)), .fade = 0.01f * relief};
    }
    TerrainLayer& rock = terrain.layers.emplace_back(addGround(scene, Ground::Rock));
    const float steep = std::clamp(glm::degrees(std::atan(land.gradient(0.84f))), 26.0f, 38.0f);
    rock.slope = {.from = steep, .fade = 12};

    // Snow suits peaks, which are high and have little of the land. It does not suit plateaus.
    constexpr float kSnowLine = 0.6f, kLeastRelief = 200;
    if (relief > kLeastRelief && land.height(0.9f) < up(kSnowLine)) {
        TerrainLayer& snow = terrain.layers.emplace_back(addGround(scene, Ground::Snow));
        snow.height = {.from = std::max(up(kSnowLine), land.height(0.98f)), .fade = 0.12f * relief};
        snow.slope = {.to = steep + 10, .fade = 12};
    }
}

std::vector<Wave> breezeWaves(float height) {
    // The share of the height, the wavelength and the bearing of each. No length is a multiple of another.
    constexpr std::array<glm::vec3, 4> kSwell{
        {{0.4f, 37, 0.5f}, {0.3f, 23, 1.3f}, {0.19f, 13.7f, -0.2f}, {0.11f, 8.3f, 2}}};
    constexpr float kGravity = 9.81f;
    std::vector<Wave> waves;
    waves.reserve(kSwell.size());
    for (const glm::vec3& swell : kSwell) {
        waves.push_back({.amplitude = height * swell.x,
                         .wavelength = swell.y,
                         .direction = {std::cos(swell.z), std::sin(swell.z)},
                         .speed = std::sqrt(kGravity * swell.y / (2 * kPi))});  // As in deep water.
    }
    return waves;
}

Scene landscapeOf(Terrain terrain, std::optional<Water> water) {
    const Bounds bounds = boundsOfLand(terrain, water);
    Scene scene{.terrain = std::move(terrain), .water = std::move(water), .camera = overlookingCamera(bounds)};
    addDefaultLayers(scene);

    // A low sun from the side shows the relief.
    scene.lights.push_back({.name = "sun",
                            .type = LightType::Directional,
                            .color = {1, 0.92f, 0.8f},
                            .intensity = 6.4f,
                            .direction = glm::normalize(glm::vec3(0.88f, -0.42f, -0.1f)),
                            .angle = 0.53f});
    const glm::vec3 haze(0.47f, 0.59f, 0.74f);
    scene.sky = {.type = SkyType::Gradient, .zenith = {0.1f, 0.22f, 0.54f}, .horizon = haze, .ground = 0.75f * haze};
    scene.ambient = {0.06f, 0.06f, 0.04f};  // Stands in for what sunlit slopes throw into the shadows.
    scene.exposure = 1.1f;
    constexpr float kHazeAcrossMap = 0.11f;
    scene.fog = {.color = haze, .density = kHazeAcrossMap / maxComponent(bounds.size())};
    return scene;
}

}  // namespace sconce
