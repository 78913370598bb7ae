#include "bake/trace/lamp.hpp"

#include "bake/trace/sampling.hpp"
#include "core/color.hpp"

namespace sconce::baking {

float Lamp::intensity() const {
    return brightness(light_.color) * light_.intensity * (area_ ? areaOf(light_) : 1);
}

Ray Lamp::rayOut(const glm::vec2& way, const glm::vec2& place) const {
    Ray ray{position_ + sampleSphere(place) * light_.radius,
            Cone(axis_, light_.type == LightType::Spot ? outerCosine_ : -1).sample(way)};
    if (area_) {
        const glm::vec3 middle = position_ + (pointBefore(light_) - light_.position);
        ray = {middle + frame_ * glm::vec3((place - 0.5f) * light_.size, 0), frame_ * sampleCosine(way)};
    }
    if (light_.range > 0) ray.length = light_.range + light_.radius;
    return ray;
}

std::vector<Light> fixedLights(const Scene& scene) {
    std::vector<Light> fixed = scene.lights;
    std::erase_if(fixed, [](const Light& light) { return light.mode != LightMode::Baked || !isLamp(light); });
    return fixed;
}

std::vector<Lamp> lampsOf(const Geometry& geometry, std::span<const Light> lights) {
    const BulbFinder bulbs(geometry);
    std::vector<Lamp> lamps;
    for (const Light& light : lights) lamps.emplace_back(light, geometry, bulbs.bulbOf(light));
    return lamps;
}

std::vector<Switch> findSwitches(const Geometry& geometry) {
    const std::vector<Light>& lights = geometry.scene->lights;
    const BulbFinder bulbs(geometry);
    std::vector<Switch> switches;
    for (int i = 0; i < std::ssize(lights); ++i) {
        Light light = lights[i];
        if (light.mode != LightMode::Switchable) continue;
        if (!isLamp(light)) {
            switches.push_back({.light = i});
            continue;
        }
        auto shared = std::ranges::find_if(switches, [&](const Switch& other) {
            const Light& first = lights[other.light];
            return isLamp(first) && first.name == light.name && first.color == light.color &&
                   first.level == light.level && first.intensity > 0;
        });
        float share = 1;
        if (shared == switches.end() || light.name.empty()) {
            const float strength = brightness(light.color) * light.intensity;
            shared = switches.insert(switches.end(), {.light = i, .strength = strength > 0 ? strength : 1});
        } else {
            share = light.intensity / lights[shared->light].intensity;
        }
        light.color = glm::vec3(1);
        light.intensity = shared->strength * share;
        shared->lamps.emplace_back(light, geometry, bulbs.bulbOf(light));
    }
    return switches;
}

}  // namespace sconce::baking
