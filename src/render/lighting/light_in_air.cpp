#include "render/lighting/light_in_air.hpp"

#include <algorithm>
#include <limits>

#include <glm/trigonometric.hpp>

#include "assets/meshes/spiral.hpp"
#include "core/math.hpp"
#include "scene/contents.hpp"
#include "scene/light_shape.hpp"
#include "scene/sky.hpp"

namespace sconce::render {
namespace {

glm::vec3 meanRadianceOf(const Sky& sky) {
    constexpr int kDirections = 1024;
    glm::vec3 sum(0);
    for (int i = 0; i < kDirections; ++i) sum += skyRadiance(sky, spiralDirection(i, kDirections));
    return sum / float{kDirections};
}

// As from a disc whose middle is the nearest point of the light.
float shareOfAreaLight(const Light& light, const glm::vec3& offset) {
    const glm::vec3 local = offset * frameOf(light);
    if (local.z <= 0) return 0;
    const glm::vec3 way(glm::max(glm::abs(glm::vec2(local)) - light.size / 2.0f, 0.0f), local.z);
    return normalizeOr(way, {0, 0, 1}).z * areaOf(light) / (lengthSquared(way) + areaOf(light) / (2 * kPi));
}

// The share of a light's intensity that arrives.
float shareArriving(const Light& light, const glm::vec3& position, const world::State& world) {
    if (light.type == LightType::Directional) {
        return world.geometry().firstHit(position, -light.direction, std::numeric_limits<float>::infinity()) ? 0 : 1;
    }
    constexpr float kNearestToLamp = 0.2f;  // A particle is no point, so it must not flash as it passes through one.
    const glm::vec3 offset = position - light.position;
    float share = 1 / std::max({lengthSquared(offset), square(light.radius), square(kNearestToLamp)});
    if (light.type == LightType::Area) share = shareOfAreaLight(light, offset);
    if (hasProfile(light)) share *= profileTowards(light.profile, offset * frameOf(light));
    if (light.range > 0) share *= std::max(1 - square(lengthSquared(offset) / square(light.range)), 0.0f);
    if (light.type != LightType::Spot) return share;
    const float inner = std::cos(glm::radians(light.innerCone)), outer = std::cos(glm::radians(light.outerCone));
    const float cosine = glm::dot(normalizeOr(offset, light.direction), glm::normalize(light.direction));
    return share * square(std::clamp((cosine - outer) / std::max(inner - outer, 1e-5f), 0.0f, 1.0f));
}

// Of the lights that the probes leave out, each dimmed by `dimmerOf`.
glm::vec3 directLightAt(const glm::vec3& position, const world::State& world, bool hasProbes,
                        float (*dimmerOf)(const Light&)) {
    glm::vec3 sum(0);
    for (const Light& light : world.scene.lights) {
        const bool sunLeftOut = light.type == LightType::Directional && world.baked().probeGrid;
        if (!isLamp(light) || (hasProbes && light.mode != LightMode::Dynamic && !sunLeftOut)) continue;
        const float strength = light.intensity * dimmerOf(light);
        // The mean cosine over a sphere's normals is a quarter.
        if (strength > 0) sum += light.color * (strength * shareArriving(light, position, world) / (4 * kPi));
    }
    return sum;
}

float presentDimmer(const Light& light) {
    return light.mode == LightMode::Baked ? 1 : light.level;
}

}  // namespace

const glm::vec3& LightInAir::meanOfUnswitchedSky() {
    if (std::exchange(skySeen_, world_.changes.sky) != world_.changes.sky || !meanSky_)
        meanSky_ = meanRadianceOf(world_.scene.sky);
    return *meanSky_;
}

glm::vec3 LightInAir::meanSky() {
    return meanOfUnswitchedSky() * gainOfSky(world_.scene);
}

glm::vec3 LightInAir::at(const glm::vec3& position, const world::ProbeField* probes) {
    return world_.scene.ambient + (probes != nullptr ? probes->lightAround(position) : meanSky()) +
           directLightAt(position, world_, probes != nullptr, presentDimmer);
}

glm::vec3 LightInAir::missingAt(const glm::vec3& position, const world::ProbeField* probes) {
    const glm::vec3 direct =
        directLightAt(position, world_, probes != nullptr, [](const Light& light) { return 1 - presentDimmer(light); });
    if (probes == nullptr) return direct + glm::max(meanOfUnswitchedSky() - meanSky(), 0.0f);
    return direct + glm::max(probes->usualAround(position) - probes->lightAround(position), 0.0f);
}

}  // namespace sconce::render
