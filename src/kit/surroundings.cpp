#include "kit/surroundings.hpp"

#include <map>

#include <glm/matrix.hpp>

#include "scene/contents.hpp"
#include "world/moving_triangles.hpp"

namespace sconce::kit {
namespace {

constexpr float kTouching = 1.25f * Surroundings::kSkin;
constexpr float kGrazing = 1e-3f;  // The sine of the shallowest angle at which a move counts as into a surface.

}  // namespace

Surroundings::Surroundings(const world::State& world, const WalkerOptions& options, const glm::dvec3& feet,
                           const glm::vec3& reach, int ignored)
    : world_(world), options_(options), origin_(feet), leastUpright_(std::cos(glm::radians(options.steepestSlope))) {
    region_ = {boundsAt(-reach).min, boundsAt(reach).max};
    const Bounds inWorld{glm::dvec3(region_.min) + feet, glm::dvec3(region_.max) + feet};
    if ((options.layers & kSolidLayer) != 0)
        world.geometry().forEachTriangle(inWorld,
                                         [this](const Triangle& triangle, int index) { add(triangle, index); });
    const int ignoredActor = ignored < 0 ? -1 : world.scene.instances[ignored].actor;
    forEachMoving(world, world::grown(inWorld, options.characterRadius), options.layers, options.self,
                  [&](int index, const Bounds& bounds) {
                      if (index != ignored && !world.isHeldBy(world.scene.instances[index].actor, ignoredActor))
                          addMoving(index, bounds);
                  });
}

void Surroundings::add(Triangle triangle, int instance, float thickness) {
    for (glm::vec3& corner : triangle) corner = glm::dvec3(corner) - origin_;
    const Bounds thin = world::boundsAround(triangle), bounds{thin.min - thickness, thin.max + thickness};
    if (world::overlap(bounds, region_)) obstacles_.push_back({triangle, bounds, thickness, instance});
}

void Surroundings::addMoving(int index, const Bounds& bounds) {
    const world::State& world = world_;
    const Instance& instance = world.scene.instances[index];
    if (isDoor(world.scene, instance)) {
        // A door that has shut on the walker lets it out again.
        const glm::vec4 neck(glm::vec3(origin_) + glm::vec3(0, options_.height - options_.radius, 0), 1);
        const glm::vec3 local = glm::inverse(instance.worldFromObject) * neck;
        if (world::overlap({local, local}, world.localBounds(index))) return;
    } else if (!options_.blockedByActors) {
        return;
    } else if (!world.jointRows(index).empty()) {
        const float radius = options_.characterRadius;
        const glm::vec3 root = instance.worldFromObject[3];
        const glm::vec3 bottom(root.x, bounds.min.y + radius, root.z);
        const glm::vec3 top(root.x, std::max(bounds.max.y - radius, bottom.y), root.z);
        return add({bottom, top, top}, index, radius);
    }
    forEachPosedTriangle(world, index, [&](const Triangle& triangle) { add(triangle, index); });
}

Bounds Surroundings::boundsAt(const glm::vec3& feet) const {
    const float half = options_.radius + 2 * kSkin;
    return {feet - glm::vec3(half, 2 * kSkin, half), feet + glm::vec3(half, options_.height + 2 * kSkin, half)};
}

Surroundings::Approach Surroundings::approach(const Obstacle& obstacle, const glm::vec3& feet) const {
    const glm::vec3 low = feet + glm::vec3(0, options_.radius, 0);
    const glm::vec3 high = feet + glm::vec3(0, options_.height - options_.radius, 0);
    const world::NearestPoints points = world::nearestPoints(low, high, obstacle.triangle);
    const glm::vec3 apart = points.onSegment - points.onTriangle;
    const float distance = glm::length(apart);
    // Where the capsule's very axis is in it, the way out is on the side of the capsule's middle.
    const glm::vec3 normal = distance > kSkin ? apart / distance
                             : obstacle.thickness > 0
                                 ? glm::vec3(1, 0, 0)
                                 : world::normalAgainst(obstacle.triangle, points.onTriangle - (low + high) / 2.0f);
    return {distance - options_.radius - obstacle.thickness, normal, points.onTriangle + normal * obstacle.thickness};
}

// The gap between two convex things is a convex function of a straight move, so Newton's steps never overshoot it.
// Van den Bergen, "Ray Casting against General Convex Objects with Application to Continuous Collision Detection",
// 2004.
std::optional<Surroundings::Impact> Surroundings::sweep(const glm::vec3& feet, const glm::vec3& way) const {
    constexpr int kMostSteps = 16;
    Bounds swept = boundsAt(feet);
    swept.add(boundsAt(feet + way));
    const float slowest = kGrazing * glm::length(way);

    // To what has wedged it, such as a door, the walker is thinner. Otherwise each edge of that would hold it fast.
    std::map<int, float> squeezes;
    for (const Obstacle& obstacle : obstacles_) {
        if (obstacle.instance < 0 || world_.scene.instances[obstacle.instance].kind != ObjectKind::Dynamic ||
            !world::overlap(obstacle.bounds, boundsAt(feet)))
            continue;
        if (const float gap = approach(obstacle, feet).gap; gap < 0)
            squeezes[obstacle.instance] = std::max(squeezes[obstacle.instance], 2 * kSkin - gap);
    }

    std::optional<Impact> first;
    for (const Obstacle& obstacle : obstacles_) {
        if (!world::overlap(obstacle.bounds, swept)) continue;
        const float squeeze = squeezes.contains(obstacle.instance) ? squeezes.at(obstacle.instance) : 0;
        float share = 0;
        for (int step = 0; share < (first ? first->share : 1); ++step) {
            Approach near = approach(obstacle, feet + way * share);
            near.gap += squeeze;
            const float closing = -glm::dot(near.normal, way);
            if (closing <= 0) break;
            if (near.gap > kTouching && step < kMostSteps) {
                share += (near.gap - kSkin) / closing;
                continue;
            }
            // What only grazes may use up some of the skin, which `escape` gives back.
            if (closing > slowest || closing > kSkin) first = {share, near.normal};
            break;
        }
    }
    return first;
}

std::optional<glm::vec3> Surroundings::escape(const glm::vec3& feet) const {
    const Bounds bounds = boundsAt(feet);
    Approach deepest{.gap = kSkin / 2};
    for (const Obstacle& obstacle : obstacles_) {
        if (!world::overlap(obstacle.bounds, bounds)) continue;
        if (const Approach near = approach(obstacle, feet); near.gap < deepest.gap) deepest = near;
    }
    if (deepest.normal == glm::vec3(0)) return std::nullopt;
    return deepest.normal * (kSkin - deepest.gap);
}

bool Surroundings::bears(const Obstacle& obstacle, const Approach& near) const {
    constexpr float kLeastHold = 0.02f;
    if (near.gap > 2 * kSkin || near.normal.y < kLeastHold) return false;
    // On the edge of a stair the capsule is touched at a slant, and it is the tread that counts.
    const bool tread = obstacle.thickness == 0 && isWalkable(world::normalAgainst(obstacle.triangle, {0, -1, 0}));
    return tread || isWalkable(near.normal);
}

std::optional<float> Surroundings::footing(const glm::vec3& feet) const {
    const Bounds bounds = boundsAt(feet);
    std::optional<float> highest;
    for (const Obstacle& obstacle : obstacles_) {
        if (!world::overlap(obstacle.bounds, bounds)) continue;
        const Approach near = approach(obstacle, feet);
        if (bears(obstacle, near)) highest = std::max(highest.value_or(near.point.y), near.point.y);
    }
    return highest;
}

std::vector<Contact> Surroundings::contactsAt(const glm::vec3& feet) const {
    const Bounds bounds = boundsAt(feet);
    std::vector<Contact> contacts;
    for (const Obstacle& obstacle : obstacles_) {
        if (!world::overlap(obstacle.bounds, bounds)) continue;
        const Approach near = approach(obstacle, feet);
        if (near.gap > 2 * kSkin) continue;
        const int actor = obstacle.instance < 0 ? -1 : world_.scene.instances[obstacle.instance].actor;
        contacts.push_back({actor < 0 ? ActorId() : world_.idOf(actor), obstacle.instance,
                            origin_ + glm::dvec3(near.point), near.normal, bears(obstacle, near)});
    }
    return contacts;
}

}  // namespace sconce::kit
