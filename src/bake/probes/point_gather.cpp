#include "bake/probes/point_gather.hpp"

#include <algorithm>

namespace sconce::baking {
namespace {

constexpr std::size_t kLattices = 61;
constexpr int kSoftLampRays = 8;
constexpr int kDoorwayRays = 48;

}  // namespace

class PointGather::Sum {
public:
    void addGlow(const glm::vec3& light, const glm::vec3& direction) {
        allRound_.addGlow(light, direction);
        addFromAbove(light, direction);
    }

    // An emitter's light is a lamp's, and the sky's a glow.
    void addSource(const glm::vec3& light, const Ray& ray) {
        if (std::isinf(ray.length)) return addGlow(light, ray.direction);
        allRound_.addLamp(light, ray.direction * ray.length);
        addFromAbove(light, ray.direction);
    }

    void addFromAbove(const glm::vec3& light, const glm::vec3& direction) {
        fromAbove_ += light * std::max(direction.y, 0.0f);
    }

    PointLight total() const { return {allRound_.total(), fromAbove_}; }

private:
    ProbeSum allRound_;
    glm::vec3 fromAbove_{0};
};

PointGather::PointGather(const Transport& transport, std::vector<glm::vec3> points, const Cone& cone, int rays,
                         Job& job)
    : transport_(transport),
      points_(std::move(points)),
      cone_(cone),
      rays_(rays),
      patchesMet_(points_.size() * rays_),
      fixedLight_(points_.size()) {
    for (std::size_t lattice = 0; lattice < kLattices; ++lattice) {
        const glm::vec2 shift = randomPair(hash(transport.options.seed, lattice));
        for (int i = 0; i < rays; ++i) directions_.push_back(cone.sample(latticePoint(i, rays, shift)));
    }
    const std::vector<Lamp> lamps = fixedLamps(transport.geometry());
    const Layer fixed{.lamps = lamps};
    job.share(
        points_.size(), [&](std::size_t i) { fixedLight_[i] = gatherFixed(i, fixed); },
        [&](std::size_t i, Archive& archive) {
            archive(fixedLight_[i], std::span(patchesMet_).subspan(i * rays_, rays_));
        });
}

std::span<const glm::vec3> PointGather::directionsOf(std::size_t point) const {
    return std::span(directions_).subspan(point % kLattices * rays_, rays_);
}

SourceFinder PointGather::sourcesAt(std::size_t point, const Tracer& shadows, int rays) const {
    std::array<SurfacePoint, 6> sides;
    for (int i = 0; i < 6; ++i) {
        glm::vec3 normal(0);
        normal[i / 2] = i % 2 == 0 ? 1 : -1;
        sides[i] = {points_[point], normal, normal};
    }
    return {transport_.gatherer.emitters(),      transport_.gatherer.sky(), shadows, sides, rays,
            hash(transport_.options.seed, point)};
}

PointLight PointGather::gatherFixed(std::size_t point, const Layer& fixed) {
    Sum sum;
    const SourceFinder sources = sourcesAt(point, transport_.tracer, static_cast<int>(rays_));
    const std::span<const glm::vec3> directions = directionsOf(point);
    const float weight = cone_.solidAngle() / (kPi * static_cast<float>(rays_));
    for (std::size_t i = 0; i < rays_; ++i) {
        const Ray ray{points_[point], directions[i]};
        const Hit hit = transport_.tracer.intersect(ray);
        patchesMet_[point * rays_ + i] = transport_.patchOf(hit);
        const glm::vec3 emitted = sources.emittedShare(cone_, ray, hit);
        if (emitted != glm::vec3(0)) sum.addGlow(emitted * weight, ray.direction);
    }
    sources.aim(points_[point], cone_, randomPair(point),
                [&](const glm::vec3& light, const Ray& ray) { sum.addSource(light, ray); });
    addReflected(point, transport_.reflected, sum);
    addLamps(point, fixed, transport_.tracer, sum);
    return sum.total();
}

void PointGather::addReflected(std::size_t point, std::span<const glm::vec3> reflected, Sum& sum) const {
    const std::span<const glm::vec3> directions = directionsOf(point);
    const float weight = cone_.solidAngle() / (kPi * static_cast<float>(rays_));
    for (std::size_t i = 0; i < rays_; ++i) {
        const glm::vec3 radiance = valueAt(reflected, patchesMet_[point * rays_ + i]);
        if (radiance != glm::vec3(0)) sum.addGlow(radiance * weight, directions[i]);
    }
}

void PointGather::addLamps(std::size_t point, const Layer& layer, const Tracer& shadows, Sum& sum) const {
    std::vector<Ray> rays;
    std::vector<float> shares;
    for (const Lamp& lamp : layer.lamps) {
        const glm::vec3 strength = lamp.strengthAt(points_[point]);
        const Ray central = lamp.rayFrom(points_[point], {0, 0});
        if (strength == glm::vec3(0) || !layer.mayPass(central, lamp.radius())) continue;
        rays.clear();
        const int count = lamp.isSoft() ? kSoftLampRays : 1;
        for (int i = 0; i < count; ++i)
            rays.push_back(
                lamp.rayFrom(points_[point], DiscPoint(latticePoint(i, count, {0.5f / kSoftLampRays, 0})).position()));
        shadows.transmit(rays, shares);
        glm::vec3 light(0);
        for (const float share : shares) light += strength * (share / static_cast<float>(count));
        if (lamp.isSun()) {
            sum.addFromAbove(light, central.direction);
        } else {
            sum.addSource(light, central);
        }
    }
}

void PointGather::addDoorway(std::size_t point, const Layer& layer, const Tracer& shadows, Sum& sum) const {
    constexpr int kTrialRays = 8;
    const SurfacePoint inTheAir{points_[point], glm::vec3(0), glm::vec3(0)};
    const glm::vec2 shift = randomPair(hash(transport_.options.seed, point));
    std::vector<Glimpse> glimpses;
    layer.doorway->look(inTheAir, kTrialRays, shift, nullptr, glimpses);
    if (glimpses.empty()) return;

    std::optional<SourceFinder> sources;
    if (layer.hasSources()) {
        sources.emplace(sourcesAt(point, shadows, kDoorwayRays));
        sources->aim(points_[point], layer.doorway->coneFrom(inTheAir), shift,
                     [&](const glm::vec3& light, const Ray& ray) { sum.addSource(light, ray); });
    }
    glimpses.clear();
    layer.doorway->look(inTheAir, kDoorwayRays, shift, sources ? &*sources : nullptr, glimpses);
    for (const Glimpse& glimpse : glimpses)
        sum.addGlow((layer.admitted(glimpse) + glimpse.gain(layer.reflected)) * glimpse.weight, glimpse.direction);
}

std::vector<PointLight> PointGather::lightOf(const Layer& layer) const {
    const Tracer shadows = transport_.tracer.through(layer.doors());
    std::vector<PointLight> light(points_.size());
    parallelFor(light.size(), [&](std::size_t i) {
        // A point that sees none of the rooms which the layer reaches is outside them.
        const auto isReached = [&](Index patch) { return patch != kNone && layer.brightnessAt(patch) > 0; };
        if (std::ranges::none_of(std::span(patchesMet_).subspan(i * rays_, rays_), isReached) &&
            layer.doorway != nullptr)
            return;
        Sum sum;
        addReflected(i, layer.reflected, sum);
        addLamps(i, layer, shadows, sum);
        if (layer.doorway != nullptr) addDoorway(i, layer, shadows, sum);
        light[i] = sum.total();
    });
    return light;
}

}  // namespace sconce::baking
