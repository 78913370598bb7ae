#include "bake/doors/portal_sampler.hpp"

#include <algorithm>
#include <cassert>

namespace sconce::baking {
namespace {

Cone coneAround(const Bounds& box, const SurfacePoint& point) {
    const glm::vec3 toMiddle = box.center() - point.position;
    const float sineSquared = lengthSquared(box.size()) / 4 / lengthSquared(toMiddle);
    if (sineSquared < 1) return {glm::normalize(toMiddle), std::sqrt(1 - std::max(sineSquared, 1e-5f))};
    return point.normal == glm::vec3(0) ? Cone::sphere() : Cone::hemisphere(point.normal);
}

// How far along a ray the middle of a box lies, if the ray passes within `slack` of it.
std::optional<float> crossing(const Ray& ray, const Bounds& box, float slack = 0) {
    const glm::vec3 margin(slack + 1e-3f * maxComponent(box.size()));
    const auto [entry, exit] = clip(ray, {box.min - margin, box.max + margin});
    return entry <= exit ? std::optional((entry + exit) / 2) : std::nullopt;
}

std::vector<DoorState> doorStatesOf(const Layer& last) {
    std::vector<DoorState> states;
    for (const Layer* layer = &last; layer->doorway != nullptr; layer = layer->parent)
        states.push_back(layer->doorway->stateAt(layer->pose));
    return states;
}

}  // namespace

PortalSampler::PortalSampler(const Transport& transport, const Layer& layer, const Tracer& shut)
    : transport_(transport), source_(*layer.source), shut_(shut), shadows_(shut.through(doorStatesOf(layer))) {
    std::vector<Tracer> gone{shut};
    for (const Layer* step = &layer; step->doorway != nullptr; step = step->parent) {
        Bounds box = step->doorway->boundsAt(kLeafGone);
        box.add(step->doorway->boundsAt(step->pose));
        steps_.push_back(
            {step, gone.back().with(step->doorway->stateAt(step->pose)), box.center(), glm::length(box.size()) / 2});
        gone.push_back(gone.back().with({step->doorway->door()}));
    }
    if (steps_.empty()) return;
    // What shows through the earlier doors is small and far brighter, so the first and the last but one get rays too.
    if (steps_.size() > 2) apertures_.push_back(steps_.back().layer->doorway->boundsAt(kLeafGone));
    if (steps_.size() > 1) apertures_.push_back(layer.parent->doorway->boundsAt(kLeafGone));
    // The doorway gets the same rays in every pose, so that most of the noise cancels between them.
    apertures_.push_back(layer.doorway->boundsAt(kLeafGone));
    if (layer.pose != kLeafGone) apertures_.push_back(layer.doorway->boundsAt(layer.pose));
}

bool PortalSampler::mayPass(const Ray& ray, float slack) const {
    float reached = 0;
    for (const Step& step : steps_) {
        const Doorway& doorway = *step.layer->doorway;
        std::optional<float> distance = crossing(ray, doorway.boundsAt(kLeafGone), slack);
        if (!distance && step.layer->pose != kLeafGone)
            distance = crossing(ray, doorway.boundsAt(step.layer->pose), slack);
        if (!distance || *distance < reached) return false;
        reached = *distance;
    }
    return true;
}

bool PortalSampler::mayShine(const Lamp& lamp, const glm::vec3& point, float slack) const {
    return std::ranges::all_of(
        steps_, [&](const Step& step) { return lamp.mayShineThrough(step.center, step.radius + slack, point); });
}

bool PortalSampler::mayHaveBeams(const glm::vec3& point, float slack) const {
    return std::ranges::any_of(source_.lamps, [&](const Lamp& lamp) { return mayShine(lamp, point, slack); });
}

bool PortalSampler::mayPassLast(const Ray& ray) const {
    const Layer& last = *steps_[0].layer;
    return crossing(ray, last.doorway->boundsAt(kLeafGone)) || crossing(ray, last.doorway->boundsAt(last.pose));
}

glm::vec3 PortalSampler::beamsAt(const SurfacePoint& point, const glm::vec2& u) const {
    constexpr int kAreaRays = 13;
    const glm::vec2 onDisc = DiscPoint(u).position();
    glm::vec3 light(0);
    std::vector<glm::vec3> shares;
    source_.forEachLampNear({point.position, point.position}, [&](const Lamp& lamp) {
        if (const AreaLamp* area = lamp.area()) {
            castAtArea({*area, point.position, point.normal}, kAreaRays, u, [&](const glm::vec3& part, const Ray& ray) {
                light += part * std::max(glm::dot(point.normal, ray.direction), 0.0f);
            });
            return;
        }
        if (!mayShine(lamp, point.position, 0)) return;
        const Ray ray = lamp.rayFrom(point.position, onDisc);
        const glm::vec3 unshadowed = lamp.strengthAt(point.position) * glm::dot(point.normal, ray.direction);
        if (maxComponent(unshadowed) <= 0 || !mayPass(ray, 0)) return;
        shadows_.transmit({&ray, 1}, shares, &lamp.bulb());
        light += unshadowed * shares[0];
    });
    return light;
}

void PortalSampler::castAtArea(const AreaView& view, int count, const glm::vec2& shift,
                               const SourceFinder::Visitor& found) const {
    std::vector<Ray> rays;
    for (int i = 0; i < count && !view.empty(); ++i) {
        if (const Ray ray = view.sample(latticePoint(i, count, shift)); mayPass(ray, 0)) rays.push_back(ray);
    }
    if (rays.empty()) return;
    std::vector<glm::vec3> shares;
    shadows_.transmit(rays, shares);
    const glm::vec3 each = view.radiance() * (view.solidAngle() / (kPi * static_cast<float>(count)));
    for (std::size_t i = 0; i < rays.size(); ++i) {
        if (shares[i] != glm::vec3(0)) found(each * shares[i], rays[i]);
    }
}

float PortalSampler::solidAngleFrom(const SurfacePoint& point) const {
    assert(!steps_.empty());
    return coneAround(steps_[0].layer->doorway->boundsAt(kLeafGone), point).solidAngle();
}

std::optional<SourceFinder> PortalSampler::sourcesFor(std::span<const SurfacePoint> points, int count,
                                                      std::uint32_t seed) const {
    const Gatherer* gatherer = source_.gatherer;
    if (gatherer == nullptr || (gatherer->emitters().empty() && gatherer->sky().empty())) return std::nullopt;
    return SourceFinder(gatherer->emitters(), gatherer->sky(), shadows_, points, count, seed);
}

void PortalSampler::castRays(const SurfacePoint& point, int count, const glm::vec2& shift,
                             const std::optional<SourceFinder>& sources, const SourceFinder::Visitor& aimed,
                             std::vector<DoorRay>& rays) const {
    for (auto aperture = apertures_.begin(); aperture != apertures_.end(); ++aperture) {
        const Bounds& box = *aperture;
        const auto belongs = [&](const Ray& ray) {
            const auto isCrossed = [&](const Bounds& other) { return crossing(ray, other).has_value(); };
            return isCrossed(box) && std::none_of(apertures_.begin(), aperture, isCrossed) && mayPassLast(ray);
        };
        const Cone cone = coneAround(box, point);
        for (int i = 0; i < count; ++i) {
            const Ray ray{point.position, cone.sample(latticePoint(i, count, shift))};
            const float cosine = point.normal == glm::vec3(0) ? 1 : glm::dot(point.normal, ray.direction);
            if (cosine <= 0 || glm::dot(point.faceNormal, ray.direction) < 0 || !belongs(ray)) continue;
            if (const std::optional<DoorRay> changed = follow(ray, cone, sources))
                rays.emplace_back(*changed).weight = cosine * cone.solidAngle() / (kPi * static_cast<float>(count));
        }
        if (!sources) continue;
        sources->aim(point.position, cone, shift, [&](const glm::vec3& light, const Ray& ray) {
            if (belongs(ray) && mayPass(ray, 0)) aimed(light, ray);
        });
    }
}

// A ray that goes on through the door before, and the one before that, sees the light of ever earlier layers.
std::optional<DoorRay> PortalSampler::follow(const Ray& ray, const Cone& cone,
                                             const std::optional<SourceFinder>& sources) const {
    std::optional<DoorRay> changed;
    Hit before = shut_.intersect(ray);
    float sign = 1;  // -1 once a leaf has come to stand in its way.
    for (const Step& step : steps_) {
        const Layer& layer = *step.layer;
        const Doorway& doorway = *layer.doorway;
        const bool wasStopped = doorway.holds(before);
        const Ray reached{ray.origin, ray.direction, before ? before.distance : ray.length};
        if (!wasStopped && before.tint == glm::vec3(1) &&
            (layer.pose == kLeafGone || !crossing(reached, doorway.boundsAt(layer.pose))))
            break;

        const Hit after = step.moved.intersect(ray);
        const bool isStopped = doorway.holds(after);
        if (!wasStopped && !isStopped && after.tint == before.tint) break;
        const DoorRay here{.direction = ray.direction,
                           .before = transport_.linkTo(before),
                           .after = linkTo(after, isStopped ? &doorway : nullptr)};
        glm::vec3 radiance = here.gain(layer.parent->reflected);
        if (changed) radiance += here.gain(layer.reflected);
        if (!changed) changed = here;
        if (layer.parent->doorway == nullptr && source_.gatherer != nullptr) {
            const auto emitted = [&](const Hit& hit) {
                return sources && !doorway.holds(hit)
                           ? sources->emittedShare(cone, ray, hit)
                           : emittedAlong(source_.gatherer->emitters(), source_.gatherer->sky(), ray, hit);
            };
            radiance += emitted(after) - emitted(before);
        }
        changed->admitted += sign * radiance;

        if (wasStopped == isStopped) break;
        if (wasStopped) before = after;
        if (isStopped) sign = -sign;
    }
    return changed;
}

Link PortalSampler::linkTo(const Hit& hit, const Doorway* posed) const {
    Link link = transport_.linkTo(hit);
    if (posed == nullptr || link.end == kNone) return link;
    const auto place = std::ranges::lower_bound(posed->leaf(), link.end) - posed->leaf().begin();
    link.end = static_cast<Index>(transport_.set.patches.size() + place);
    return link;
}

}  // namespace sconce::baking
