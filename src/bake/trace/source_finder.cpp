#include "bake/trace/source_finder.hpp"

namespace sconce::baking {

glm::vec3 emittedAlong(const EmitterTree& emitters, const SkySampler& sky, const Ray& ray, const Hit& hit) {
    return hit ? emitters.emittedAt(ray, hit) : sky.radiance(ray.direction) * hit.tint;
}

SourceFinder::SourceFinder(const EmitterTree& emitters, const SkySampler& sky, const Tracer& shadows,
                           std::span<const SurfacePoint> points, int rays, std::uint32_t seed)
    : shadows_(shadows), tree_(emitters), sky_(sky), emitters_(emitters, shadows, points, seed), rays_(rays) {}

glm::vec3 SourceFinder::emittedShare(const Cone& cone, const Ray& ray, const Hit& hit) const {
    const glm::vec3 radiance = emittedAlong(tree_, sky_, ray, hit);
    if (radiance == glm::vec3(0) || (!hit && sky_.empty())) return radiance;
    const float aimed = hit ? emitters_.density(ray, hit) : sky_.density(ray.direction);
    return radiance * misWeight(1 / cone.solidAngle(), aimed);
}

void SourceFinder::aim(const glm::vec3& from, const Cone& cone, const glm::vec2& shift, const Visitor& visit) const {
    std::vector<Ray> rays;
    std::vector<glm::vec3> lights;
    const auto add = [&](const LightSample& sample) {
        const float spread = sample.density > 0 ? cone.density(sample.ray.direction, 1) : 0;
        if (spread == 0) return;
        rays.push_back(sample.ray);
        const float density = sample.density * static_cast<float>(rays_);
        lights.push_back(sample.radiance * (misWeight(sample.density, sample.metByChance * spread) / (kPi * density)));
    };
    for (int i = 0; i < rays_; ++i) {
        const glm::vec2 u = latticePoint(i, rays_, shift);
        add(emitters_.sample(from, u));
        if (!sky_.empty()) add(sky_.sample(from, u));
    }
    std::vector<glm::vec3> shares;
    shadows_.transmit(rays, shares);
    for (std::size_t i = 0; i < rays.size(); ++i) {
        if (shares[i] != glm::vec3(0)) visit(lights[i] * shares[i], rays[i]);
    }
}

glm::vec3 lightOfSources(const EmitterTree& emitters, const SkySampler& sky, const Tracer& tracer,
                         const SurfacePoint& point, int rays, std::uint32_t seed) {
    const SourceFinder sources(emitters, sky, tracer, {&point, 1}, rays, seed);
    const Cone cone = Cone::hemisphere(point.normal);
    glm::vec3 light(0);
    sources.aim(point.position, cone, randomPair(seed), [&](const glm::vec3& found, const Ray& ray) {
        light += found * glm::dot(point.normal, ray.direction);
    });
    for (int i = 0; i < rays; ++i) {
        const Ray ray{point.position, cone.sample(latticePoint(i, rays, randomPair(seed)))};
        light += sources.emittedShare(cone, ray, tracer.intersect(ray)) *
                 (glm::dot(point.normal, ray.direction) * cone.solidAngle() / (kPi * static_cast<float>(rays)));
    }
    return light;
}

}  // namespace sconce::baking
