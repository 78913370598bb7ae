#include "bake/findings/rough_light.hpp"

#include "assets/meshes/weld.hpp"
#include "bake/trace/distribution.hpp"
#include "bake/trace/sampling.hpp"
#include "core/color.hpp"
#include "scene/light_shape.hpp"
#include "scene/sky.hpp"

namespace sconce::baking {

RoughLight::RoughLight(const Tracer& tracer, const Atlas& atlas, std::span<const Light> lights) {
    constexpr float kUsualBulbRadius = 0.08f;
    const Geometry& geometry = tracer.geometry();
    for (const Light& light : lights) {
        const float power = brightness(light.color) * light.intensity / kPi;
        if (!isLamp(light) || light.mode == LightMode::Dynamic || power <= 0) continue;
        if (light.type == LightType::Directional) {
            suns_.push_back({-glm::normalize(light.direction), power});
        } else if (light.type == LightType::Area) {
            lamps_.push_back({pointBefore(light) - geometry.origin, power * light.size.x * light.size.y});
        } else {
            lamps_.push_back({light.position - geometry.origin, power, std::max(light.radius, kUsualBulbRadius)});
        }
    }
    for (const Chart& chart : atlas.charts) {
        if (chart.faces.empty()) continue;
        const Index face = chart.faces[chart.faces.size() / 2];
        const float power = brightness(geometry.materialOf(geometry.faces[face]).emission) * chart.area / kPi;
        if (power > 0) lamps_.push_back({surfaceAt(geometry, {face, glm::vec2(1.0f / 3)}).position, power, 1e-3f});
    }
}

RoughLight::Brightness RoughLight::at(const Tracer& tracer, const glm::vec3& point, int paths) const {
    constexpr int kPlacesOnPath = 4;
    constexpr float kUsualAlbedo = 0.5f, kUsualCosine = 0.25f;
    const Geometry& geometry = tracer.geometry();
    const auto lightOf = [](const Source& lamp, const glm::vec3& place) {
        return lamp.power / (1 + lengthSquared(lamp.place - place));  // Softened, since few samples must do.
    };
    Distribution nearLamps;
    for (const Source& lamp : lamps_) nearLamps.add(lightOf(lamp, point));

    Brightness sum;
    const auto addDirect = [&](const glm::vec3& place, float weight, float choice) {
        for (const Source& sun : suns_) sum.daylight += tracer.occluded({place, sun.place}) ? 0 : weight * sun.power;
        if (!(nearLamps.total() > 0)) return;
        const std::size_t chosen = nearLamps.pick(choice).item;
        const Source& lamp = lamps_[chosen];
        const float reach = glm::distance(lamp.place, place) - lamp.bulbRadius;
        if (reach <= 0 || !tracer.occluded({place, glm::normalize(lamp.place - place), reach}))
            sum.lamplight += weight * lightOf(lamp, place) / nearLamps.probability(chosen);
    };
    const std::uint32_t seed = hash(bitsOf(point).x, bitsOf(point).y, bitsOf(point).z);
    for (int path = 0; path < paths; ++path) {
        Ray ray{point, sampleSphere(latticePoint(path, paths, randomPair(seed)))};
        float weight = 1 / static_cast<float>(paths);
        for (int step = 0; step < kPlacesOnPath; ++step) {
            const std::uint32_t key = hash(seed, path, step);
            addDirect(ray.origin, kUsualCosine * weight, unitFloat(key));
            const Hit hit = tracer.intersect(ray);
            if (!hit) sum.daylight += weight * brightness(skyRadiance(geometry.scene->sky, ray.direction));
            if (!hit || hit.back || hit.onRim) break;
            const SurfacePoint next = surfaceAt(geometry, hit);
            ray = {next.position, frameAround(next.faceNormal) * sampleCosine(randomPair(key))};
            weight *= kUsualAlbedo;
        }
    }
    return sum;
}

}  // namespace sconce::baking
