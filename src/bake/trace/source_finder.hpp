#pragma once

#include "bake/trace/light_samplers.hpp"
#include "bake/trace/sampling.hpp"

namespace sconce::baking {

/// The radiance that a ray finds given off at its end: the sky's or an emitter's.
glm::vec3 emittedAlong(const EmitterTree& emitters, const SkySampler& sky, const Ray& ray, const Hit& hit);

/// Measures the light of the sky and the emitters near some points, with rays aimed at them. It shares that light
/// with as many other rays, which the caller spreads evenly over a cone.
class SourceFinder {
public:
    /// `light` is irradiance / pi on a surface that faces along the ray. The sky's rays have no end.
    using Visitor = std::function<void(const glm::vec3& light, const Ray& ray)>;

    SourceFinder(const EmitterTree& emitters, const SkySampler& sky, const Tracer& shadows,
                 std::span<const SurfacePoint> points, int rays, std::uint32_t seed);

    /// The share of `emittedAlong` that is left for a ray of the cone.
    glm::vec3 emittedShare(const Cone& cone, const Ray& ray, const Hit& hit) const;

    void aim(const glm::vec3& from, const Cone& cone, const glm::vec2& shift, const Visitor& visit) const;

private:
    const Tracer& shadows_;
    const EmitterTree& tree_;
    const SkySampler& sky_;
    EmitterSampler emitters_;
    int rays_;
};

/// Irradiance / pi that comes straight from the emitters and the sky, from `rays` of each kind.
glm::vec3 lightOfSources(const EmitterTree& emitters, const SkySampler& sky, const Tracer& tracer,
                         const SurfacePoint& point, int rays, std::uint32_t seed);

}  // namespace sconce::baking
