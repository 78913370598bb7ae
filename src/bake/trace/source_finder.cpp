#include "bake/trace/source_finder.hpp"

#include "scene/sky.hpp"

namespace sconce::baking {

glm::vec3 emittedAlong(const Geometry& geometry, const Ray& ray, const Hit& hit) {
    if (!hit) return skyRadiance(geometry.scene->sky, ray.direction) * hit.tint;
    const bool glows = !hit.back && !hit.onRim && emits(geometry.materialOf(geometry.faces[hit.face]));
    return glows ? emissionMet(geometry, hit, ray.direction) * hit.tint : glm::vec3(0);
}

SourceFinder::SourceFinder(const EmitterTree& emitters, const SkySampler& sky, const Tracer& shadows,
                           std::span<const SurfacePoint> points, int rays, std::uint32_t seed)
    : shadows_(shadows), sky_(sky), emitters_(emitters, shadows, points, seed), rays_(rays) {}

glm::vec3 SourceFinder::emittedShare(const Cone& cone, const Ray& ray, const Hit& hit) const {
    const glm::vec3 radiance = emittedAlong(shadows_.geometry(), ray, hit);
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
        lights.push_back(sample.radiance * (misWeight(sample.density, spread) / (kPi * density)));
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

}  // namespace sconce::baking
