#include "bake/probes/point_gather.hpp"

#include <algorithm>
#include <cassert>

namespace sconce::baking {
namespace {

constexpr std::size_t kLattices = 61;
constexpr int kSoftLampRays = 8;
constexpr int kAreaLampRays = 55;
constexpr int kDoorwayRays = 48;
constexpr std::size_t kTries = 32;  // Of a point's rays, to find whether a layer reaches it.

}  // namespace

PointLight PointLight::less(const PointLight& other, float share) const {
    ProbeSum sum;
    sum.add(allRound, glm::vec3(1));
    sum.add(other.allRound, glm::vec3(-share));
    return {sum.total(), fromAbove - share * other.fromAbove};
}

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
                         Workers& workers)
    : transport_(transport),
      points_(std::move(points)),
      cone_(cone),
      rays_(rays),
      patchesMet_(points_.size() * rays_),
      tints_(points_.size()),
      fixedLight_(points_.size()) {
    assert(rays_ >= kTries);
    for (std::size_t lattice = 0; lattice < kLattices; ++lattice) {
        const glm::vec2 shift = randomPair(hash(transport.settings.seed, lattice));
        for (int i = 0; i < rays; ++i) directions_.push_back(cone.sample(latticePoint(i, rays, shift)));
    }
    const std::vector<Lamp> lamps = fixedLamps(transport.geometry());
    const LightFinder finder(transport.tracer, lamps);
    const Source source{.lamps = lamps, .finder = &finder};
    const PortalSampler noDoors(transport, {.source = &source}, transport.tracer);
    workers.share(
        points_.size(), [&](std::size_t i) { fixedLight_[i] = gatherFixed(i, source, noDoors); },
        [&](std::size_t i, Archive& archive) {
            archive(fixedLight_[i], tints_[i], std::span(patchesMet_).subspan(i * rays_, rays_));
        });
}

std::span<const glm::vec3> PointGather::directionsOf(std::size_t point) const {
    return std::span(directions_).subspan(point % kLattices * rays_, rays_);
}

std::array<SurfacePoint, 6> PointGather::sidesOf(std::size_t point) const {
    std::array<SurfacePoint, 6> sides;
    for (int i = 0; i < 6; ++i) {
        glm::vec3 normal(0);
        normal[i / 2] = i % 2 == 0 ? 1 : -1;
        sides[i] = {points_[point], normal, normal};
    }
    return sides;
}

std::vector<Hit> PointGather::addSources(std::size_t point, const Gatherer& gatherer, Sum& sum) const {
    const SourceFinder sources(gatherer.emitters(), gatherer.sky(), transport_.tracer, sidesOf(point),
                               static_cast<int>(rays_), hash(transport_.settings.seed, point));
    const float weight = cone_.solidAngle() / (kPi * static_cast<float>(rays_));
    std::vector<Hit> hits;
    for (const glm::vec3& direction : directionsOf(point)) {
        const Ray ray{points_[point], direction};
        const glm::vec3 emitted = sources.emittedShare(cone_, ray, hits.emplace_back(transport_.tracer.intersect(ray)));
        if (emitted != glm::vec3(0)) sum.addGlow(emitted * weight, direction);
    }
    sources.aim(points_[point], cone_, randomPair(point),
                [&](const glm::vec3& light, const Ray& ray) { sum.addSource(light, ray); });
    return hits;
}

PointLight PointGather::gatherFixed(std::size_t point, const Source& source, const PortalSampler& portals) {
    Sum sum;
    const std::vector<Hit> hits = addSources(point, transport_.gatherer, sum);
    for (Index i = 0; i < rays_; ++i) {
        patchesMet_[point * rays_ + i] = transport_.linkTo(hits[i]).end;
        if (hits[i] && hits[i].tint != glm::vec3(1)) tints_[point].push_back({i, hits[i].tint});
    }
    if (transport_.radiance.empty()) addReflected(point, transport_.solver.reflected(), sum);
    for (Index i = 0; i < rays_ && !transport_.radiance.empty(); ++i) {
        const Link toTexel{transport_.gatherer.addressOf(hits[i]), hits[i].tint};
        sum.addGlow(toTexel.radianceIn(transport_.radiance) * (cone_.solidAngle() / (kPi * static_cast<float>(rays_))),
                    directionsOf(point)[i]);
    }
    addLamps(point, source, portals, sum);
    return sum.total();
}

void PointGather::addReflected(std::size_t point, std::span<const glm::vec3> reflected, Sum& sum) const {
    const std::span<const glm::vec3> directions = directionsOf(point);
    const float weight = cone_.solidAngle() / (kPi * static_cast<float>(rays_));
    auto tinted = tints_[point].begin();
    for (std::size_t i = 0; i < rays_; ++i) {
        Link link{patchesMet_[point * rays_ + i]};
        if (tinted != tints_[point].end() && tinted->end == i) link.tint = tinted++->tint;
        const glm::vec3 radiance = link.radianceIn(reflected);
        if (radiance != glm::vec3(0)) sum.addGlow(radiance * weight, directions[i]);
    }
}

void PointGather::addLamps(std::size_t point, const Source& source, const PortalSampler& portals, Sum& sum) const {
    std::vector<Ray> rays;
    std::vector<glm::vec3> shares;
    source.forEachLampNear({points_[point], points_[point]}, [&](const Lamp& lamp) {
        if (const AreaLamp* area = lamp.area()) {
            portals.castAtArea({*area, points_[point], glm::vec3(0)}, kAreaLampRays, glm::vec2(0.5f / kAreaLampRays),
                               [&](const glm::vec3& light, const Ray& ray) { sum.addSource(light, ray); });
            return;
        }
        const glm::vec3 strength = lamp.strengthAt(points_[point]);
        const Ray central = lamp.rayFrom(points_[point], {0, 0});
        if (strength == glm::vec3(0) || !portals.mayPass(central, lamp.radius())) return;
        rays.clear();
        const int count = lamp.isSoft() ? kSoftLampRays : 1;
        for (int i = 0; i < count; ++i)
            rays.push_back(
                lamp.rayFrom(points_[point], DiscPoint(latticePoint(i, count, {0.5f / kSoftLampRays, 0})).position()));
        portals.shadows().transmit(rays, shares, &lamp.bulb());
        glm::vec3 light(0);
        for (const glm::vec3& share : shares) light += strength * (share / static_cast<float>(count));
        if (lamp.isSun()) {
            sum.addFromAbove(light, central.direction);
        } else {
            sum.addSource(light, central);
        }
    });
}

void PointGather::addDoorway(std::size_t point, const Layer& layer, const PortalSampler& portals, Sum& sum) const {
    constexpr int kTrialRays = 8;
    const SurfacePoint inTheAir{points_[point], glm::vec3(0), glm::vec3(0)};
    const std::uint32_t seed = hash(transport_.settings.seed, point);
    std::vector<DoorRay> rays;
    portals.castRays(inTheAir, kTrialRays, randomPair(seed), std::nullopt, {}, rays);
    if (rays.empty()) return;

    rays.clear();
    portals.castRays(
        inTheAir, kDoorwayRays, randomPair(seed), portals.sourcesFor(sidesOf(point), kDoorwayRays, seed),
        [&](const glm::vec3& light, const Ray& ray) { sum.addSource(light, ray); }, rays);
    for (const DoorRay& ray : rays) sum.addGlow((ray.admitted + ray.gain(layer.reflected)) * ray.weight, ray.direction);
}

// A point that sees none of the rooms which the layer reaches is outside them.
bool PointGather::isReached(std::size_t point, const Layer& layer) const {
    for (std::size_t i = 0; i < rays_; i += rays_ / kTries) {
        const Index patch = patchesMet_[point * rays_ + i];
        if (patch != kNone && layer.lightAt(patch) != glm::vec3(0)) return true;
    }
    return false;
}

std::vector<std::vector<Index>> PointGather::pointsByRoom(const PatchRooms& rooms) const {
    std::vector<std::vector<Index>> all(rooms.count());
    for (Index point = 0; point < points_.size(); ++point) {
        for (const Index patch : std::span(patchesMet_).subspan(point * rays_, rays_)) {
            if (patch == kNone) continue;
            std::vector<Index>& seeing = all[rooms.roomOf(patch)];
            if (seeing.empty() || seeing.back() != point) seeing.push_back(point);
        }
    }
    return all;
}

LitPoints PointGather::lightOf(const Layer& layer, std::span<const std::vector<Index>> pointsByRoom) const {
    std::vector<Index> near;
    for (const Index room : layer.rooms) near.insert(near.end(), pointsByRoom[room].begin(), pointsByRoom[room].end());
    for (Index i = 0; i < points_.size() && layer.doorway == nullptr; ++i) {
        if (overlap(layer.source->lit, {points_[i], points_[i]})) near.push_back(i);
    }
    LitPoints lit{asSet(std::move(near))};
    lit.light.resize(lit.points.size());
    const PortalSampler portals(transport_, layer, transport_.tracer);
    parallelFor(lit.points.size(), [&](std::size_t place) {
        const Index i = lit.points[place];
        if (layer.doorway != nullptr && !isReached(i, layer)) return;
        Sum sum;
        addReflected(i, layer.reflected, sum);
        addLamps(i, *layer.source, portals, sum);
        if (layer.seesSources()) addSources(i, *layer.source->gatherer, sum);
        if (layer.doorway != nullptr) addDoorway(i, layer, portals, sum);
        lit.light[place] = sum.total();
    });
    return lit;
}

}  // namespace sconce::baking
