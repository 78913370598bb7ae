// The runtime meters each frame. A file has one exposure, so that is metered for the view of its camera.

#include <algorithm>
#include <numeric>

#include <glm/trigonometric.hpp>

#include "core/containers.hpp"
#include "core/math.hpp"
#include "export/gltf/parts.hpp"
#include "scene/probe_light.hpp"
#include "scene/reflections.hpp"
#include "world/light/probe_field.hpp"

namespace sconce::exporting {
namespace {

glm::vec3 lightAtHit(const world::State& world, const world::ProbeField& probes, const glm::vec3& point,
                     const glm::vec3& normal) {
    constexpr float kFar = 1e6f;
    glm::vec3 light = world.scene.ambient + lightOn(probes.lightAt(point), normal);
    for (const Light& sun : world.scene.lights) {
        const float cosine = -glm::dot(normal, sun.direction);
        if (sun.type != LightType::Directional || cosine <= 0 || world.geometry().firstHit(point, -sun.direction, kFar))
            continue;
        light += sun.color * (sun.intensity * (sun.mode == LightMode::Baked ? 1 : sun.level) * cosine / kPi);
    }
    return light;
}

// As meterReading() in views.glsl. A terrain has no material of its own.
float whiteOverLight(const Scene& scene, int material) {
    constexpr float kUsualAlbedo = 0.55f, kDarkestAlbedo = 0.125f, kForUsualAlbedo = 1.1f;
    if (material < 0) return kForUsualAlbedo;
    const Material& own = scene.materials[material];
    const float albedo = maxComponent(own.color * meanOfMap(own, MapSlot::Color, scene.textures));
    return kForUsualAlbedo * std::sqrt(std::max(albedo, kDarkestAlbedo) / kUsualAlbedo);
}

}  // namespace

std::optional<float> meteredExposure(const world::State& world) {
    constexpr int kColumns = 48, kRows = 32;
    constexpr float kShareOfWay = 0.99f;
    if (!world.baked().probeGrid) return std::nullopt;
    const world::ProbeField probes(world);
    const Camera& camera = world.scene.camera;
    const glm::vec3 forward = normalizeOr(camera.lookAt - camera.position, {0, 0, -1});
    const glm::vec3 right = normalizeOr(glm::cross(forward, camera.up), {1, 0, 0}), up = glm::cross(right, forward);
    const float step = 2 * std::tan(glm::radians(camera.fov) / 2) / kRows;

    std::vector<float> stops;
    std::map<int, float> shares;
    for (int i = 0; i < kColumns * kRows; ++i) {
        const glm::vec2 place =
            step * (glm::vec2(i % kColumns, i / kColumns) - glm::vec2(kColumns - 1, kRows - 1) / 2.0f);
        const glm::vec3 way = forward + place.x * right + place.y * up;
        const auto hit = world.geometry().firstHit(camera.position, way, std::numeric_limits<float>::infinity());
        if (!hit) continue;
        const float light =
            maxComponent(lightAtHit(world, probes, camera.position + way * (kShareOfWay * hit->share), hit->normal));
        const int material = hit->instance < 0 ? -1 : world.scene.instances[hit->instance].material;
        const float share = memoized(shares, material, [&] { return whiteOverLight(world.scene, material); });
        if (light > 0) stops.push_back(std::log2(share * light));
    }
    // As whiteOf() in render/post/exposure.cpp: the darkest corners and the hottest spots do not count.
    std::sort(stops.begin(), stops.end());
    const auto first = stops.begin() + std::ssize(stops) * 30 / 100,
               last = stops.begin() + std::ssize(stops) * 95 / 100;
    if (first == last) return std::nullopt;
    return std::exp2(-std::accumulate(first, last, 0.0f) / static_cast<float>(last - first));
}

}  // namespace sconce::exporting
