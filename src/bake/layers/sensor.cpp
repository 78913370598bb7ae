#include "bake/layers/sensor.hpp"

#include "bake/trace/source_finder.hpp"

namespace sconce::baking {
namespace {

constexpr int kSensorLinks = 64;
constexpr int kSensorSourceRays = 24;

glm::vec3 lightOfSources(const Transport& transport, const Tracer& tracer, const SurfacePoint& point,
                         std::uint32_t seed) {
    const SourceFinder sources(transport.gatherer.emitters(), transport.gatherer.sky(), tracer, {&point, 1},
                               kSensorSourceRays, seed);
    const Cone cone = Cone::hemisphere(point.normal);
    glm::vec3 light(0);
    sources.aim(point.position, cone, randomPair(seed), [&](const glm::vec3& found, const Ray& ray) {
        light += found * glm::dot(point.normal, ray.direction);
    });
    for (int i = 0; i < kSensorSourceRays; ++i) {
        const Ray ray{point.position, cone.sample(latticePoint(i, kSensorSourceRays, randomPair(seed)))};
        light += sources.emittedShare(cone, ray, tracer.intersect(ray)) *
                 (glm::dot(point.normal, ray.direction) * cone.solidAngle() / (kPi * kSensorSourceRays));
    }
    return light;
}

}  // namespace

std::vector<Sensor> placeSensors(const Transport& transport, const Tracer& tracer, std::span<const SurfacePoint> points,
                                 std::uint32_t seed) {
    std::vector<Sensor> sensors(points.size());
    parallelFor(points.size(), [&](std::size_t index) {
        const SurfacePoint& point = points[index];
        Links links{.weight = 1.0f / kSensorLinks,
                    .unbounced = lightOfSources(transport, tracer, point, hash(seed, index, 1))};
        const glm::vec2 shift = randomPair(hash(seed, index, 2));
        for (int i = 0; i < kSensorLinks; ++i) {
            const glm::vec3 direction = frameAround(point.normal) * sampleCosine(latticePoint(i, kSensorLinks, shift));
            links.add(transport.linkTo(tracer.intersect({point.position, direction})));
        }
        sensors[index] = {point, std::move(links)};
    });
    return sensors;
}

}  // namespace sconce::baking
