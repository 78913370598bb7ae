#include "core/checks.hpp"
#include "scene/contents.hpp"
#include "world/moving_triangles.hpp"
#include "world/state.hpp"

namespace sconce {
namespace {

// The distance at which a ray enters a box; infinite if it never does.
float distanceToEnter(const Bounds& box, const glm::vec3& origin, const glm::vec3& way) {
    constexpr float kMargin = 1e-4f;  // For flat boxes.
    const glm::vec3 rate = world::reciprocalOf(way);
    const glm::vec3 first = (box.min - kMargin - origin) * rate, second = (box.max + kMargin - origin) * rate;
    const float enter = std::max(maxComponent(glm::min(first, second)), 0.0f);
    return enter <= -maxComponent(-glm::max(first, second)) ? enter : std::numeric_limits<float>::infinity();
}

}  // namespace

std::optional<RayHit> World::castRay(const Ray& ray) const {
    const glm::vec3 way = normalizeOr(ray.direction, glm::vec3(0));
    require(isFinite(ray.origin) && way != glm::vec3(0) && ray.reach >= 0, "castRay",
            "the ray needs a finite origin, a direction, and a reach that is not negative");
    std::optional<RayHit> nearest;
    float reach = std::min(ray.reach, std::numeric_limits<float>::max());
    const auto hit = [&](float distance, const glm::vec3& normal, int instance) {
        const int actor = instance < 0 ? -1 : scene().instances[instance].actor;
        nearest = {distance, ray.origin + way * distance, normal, instance,
                   actor < 0 ? ActorId() : state_->idOf(actor)};
        reach = distance;
    };
    if (const auto wall = state_->geometry().firstHit(ray.origin, way, reach))
        hit(wall->share, wall->normal, wall->instance);

    // Skinning is the dear part, so the nearest boxes go first and the rest are seldom opened.
    std::vector<std::pair<float, int>> boxes;
    world::forEachMoving(*state_, ray.ignore, [&](int instance, const Bounds& bounds) {
        if (!ray.hitsActors && !isDoor(scene(), scene().instances[instance])) return;
        const float distance = distanceToEnter(bounds, ray.origin, way);
        if (distance <= reach) boxes.emplace_back(distance, instance);
    });
    std::sort(boxes.begin(), boxes.end());
    for (const std::pair<float, int>& box : boxes) {
        if (box.first > reach) break;
        world::forEachPosedTriangle(*state_, box.second, [&](const world::Triangle& triangle) {
            if (const std::optional<float> distance = world::crossing(triangle, ray.origin, way, reach)) {
                hit(*distance, world::normalAgainst(triangle, way), box.second);
            }
        });
    }
    return nearest;
}

ActorId World::doorAlong(const Ray& ray) const {
    const std::optional<RayHit> hit = castRay(ray);
    ActorId nearest = hit && hit->actor && actor(hit->actor).door ? hit->actor : ActorId();
    float reach = hit ? hit->distance : std::min(ray.reach, std::numeric_limits<float>::max());
    for (const ActorId id : actors()) {
        if (!actor(id).door || isBroken(id) || id == ray.ignore || doorway(id).empty()) continue;
        const float distance = distanceToEnter(doorway(id), ray.origin, normalizeOr(ray.direction, glm::vec3(0)));
        if (distance <= reach) nearest = id;
        reach = std::min(reach, distance);
    }
    return nearest;
}

}  // namespace sconce
