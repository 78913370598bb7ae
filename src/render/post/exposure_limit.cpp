#include <algorithm>

#include "core/math.hpp"
#include "render/post/exposure.hpp"
#include "scene/light_shape.hpp"

namespace sconce::render {
namespace {

constexpr float kNoLight = std::numeric_limits<float>::infinity();

// What a light that is on gives a surface which faces it, as a mean over all directions.
float lightAtDistance(const Light& light, float distance) {
    const float full = maxComponent(light.color) * light.intensity / kPi;
    if (light.type == LightType::Directional) return full;
    return full * meanShareAt(light, square(distance), hasProfile(light) ? meanOfProfile(light.profile) : 1);
}

// Far below what its weakest light gives, all that a baked level holds is a night sky, or what seeps through cracks.
float leastWhiteOf(const world::State& world) {
    constexpr float kShareOfSun = 1.0f / 1024, kShareOfLamp = 1.0f / 16;
    if (world.baked().lightmaps.empty()) return 0;
    const Bounds level = boundsOf(world.scene);
    float least = kNoLight;
    for (const Light& light : world.firstLights) {
        if (!isLamp(light)) continue;
        const float usualWay = std::max(maxComponent(level.size()) / 4, glm::distance(light.position, level.center()));
        const float white =
            lightAtDistance(light, usualWay) * (light.type == LightType::Directional ? kShareOfSun : kShareOfLamp);
        if (white > 0) least = std::min(least, white);
    }
    return least == kNoLight ? 0 : least;
}

// After sunset the eye adapts to the lamps, so dimmed daylight is missed no more than the strongest of those.
float mostLightMissed(const std::vector<Light>& lights) {
    constexpr float kUsualWay = 2;  // From a lamp to what it lights, in metres.
    bool dayIsDimmed = false;
    float strongest = 0;
    for (const Light& light : lights) {
        if (light.type == LightType::Directional || light.type == LightType::Sky) {
            dayIsDimmed = dayIsDimmed || isDimmed(light);
        } else if (isLamp(light)) {
            strongest = std::max(strongest, lightAtDistance(light, kUsualWay));
        }
    }
    return dayIsDimmed && strongest > 0 ? strongest : kNoLight;
}

float medianOf(std::vector<float> values) {
    const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

}  // namespace

float ExposureLimit::withLightsOn(float white, std::span<const glm::vec3> points, const world::ProbeField* probes) {
    const std::vector<Light>& lights = world_.scene.lights;
    if (points.empty() || std::none_of(lights.begin(), lights.end(), isDimmed)) return white;
    std::vector<float> present, missing;
    for (const glm::vec3& point : points) {
        present.push_back(maxComponent(air_.at(point, probes)));
        missing.push_back(maxComponent(air_.missingAt(point, probes)));
    }
    // White follows the light in the air, unless it is set by things that glow in the dark.
    constexpr float kMostWhitePerLight = 4;
    const float whitePerLight = white / std::max(medianOf(present), white / kMostWhitePerLight);
    return white + std::min(whitePerLight * medianOf(missing), mostLightMissed(lights));
}

float ExposureLimit::raiseWhite(float white, std::span<const glm::vec3> points, const world::ProbeField* probes) {
    constexpr float kStopsShown = 2;      // At night, this much of what dimming takes away shows in full.
    constexpr float kAdaptation = 0.25f;  // The eye makes up for this share of any more.
    if (!leastWhite_) leastWhite_ = leastWhiteOf(world_);
    const float lit = withLightsOn(white, points, probes);
    if (lit == white) return std::max(white, *leastWhite_);

    // By day the sky outshines a lamp-lit room, and nobody misses the lamps.
    const float daylight = std::clamp(std::log2(maxComponent(air_.meanSky()) / lit) + 1, 0.0f, kStopsShown);
    const float stopsMadeUp = daylight + kAdaptation * std::max(std::log2(lit / white) - kStopsShown, 0.0f);
    return std::max({white, lit / std::exp2(stopsMadeUp), *leastWhite_});
}

}  // namespace sconce::render
