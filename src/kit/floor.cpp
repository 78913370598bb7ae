#include <queue>

#include <glm/matrix.hpp>

#include "kit/surroundings.hpp"

namespace sconce::kit {
namespace {

constexpr float kLeastFloorUpright = 0.8f;  // The cosine of 37 degrees: a ramp is a floor, and a pitched roof is not.
constexpr int kMostPatches = 100'000;       // Ends the search of a vast level that has no room anywhere.

struct FloorPatch {
    Triangle corners;
    float distance = 0;

    bool operator>(const FloorPatch& other) const { return distance > other.distance; }
};

// The back of a single-sided face is not drawn, so nobody would take it for a floor.
bool facesUp(const Scene& scene, const Instance& instance, const Triangle& corners) {
    const float upright = normalizeOr(glm::cross(corners[1] - corners[0], corners[2] - corners[0]), glm::vec3(0)).y;
    if (std::abs(upright) < kLeastFloorUpright) return false;
    const bool mirrored = glm::determinant(glm::mat3(instance.worldFromObject)) < 0;
    return (upright > 0) != mirrored || scene.materials[instance.material].doubleSided;
}

bool hasRoomToStand(const world::State& world, const glm::vec3& feet, const WalkerOptions& walker) {
    const glm::vec3 step(0, walker.stepHeight, 0);
    for (const glm::vec3& side : {glm::vec3(1, 0, 0), {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}) {
        const glm::vec3 beside = feet + side * walker.radius;
        if (!world.geometry().blocks(beside + step, beside - step)) return false;
    }
    // What is lower than a step is no obstacle.
    WalkerOptions body = walker;
    body.height -= walker.stepHeight;
    return !Surroundings(world, body, feet + step, glm::vec3(0)).escape(glm::vec3(0));
}

// A floor often runs on inside a thick wall or a sealed cavity. A place that is meant for visitors is more likely to be
// in the open, or in sight of where one is or starts.
bool isInSight(const world::State& world, const glm::vec3& head, const glm::vec3& visitor) {
    const world::StaticGeometry& level = world.geometry();
    return !level.blocks(head, visitor) || !level.blocks(head, world.scene.camera.position) ||
           !level.firstHit(head, {0, 1, 0}, std::numeric_limits<float>::infinity());
}

}  // namespace

// Best first: the nearest patch is halved until it is no larger than a foot, and then tried.
std::optional<glm::vec3> nearestFloor(const world::State& world, const glm::vec3& point, const WalkerOptions& walker) {
    std::priority_queue<FloorPatch, std::vector<FloorPatch>, std::greater<>> patches;
    const auto add = [&](const Triangle& corners) {
        patches.push({corners, glm::distance(world::nearestPoints(point, point, corners).onTriangle, point)});
    };
    const glm::vec3 everywhere(std::numeric_limits<float>::max());
    world.geometry().forEachTriangle({-everywhere, everywhere}, [&](const Triangle& corners, int instance) {
        if (instance >= 0 && facesUp(world.scene, world.scene.instances[instance], corners)) add(corners);
    });

    const glm::vec3 stature(0, walker.height - walker.radius, 0);
    std::optional<glm::vec3> hidden;
    for (int i = 0; i < kMostPatches && !patches.empty(); ++i) {
        Triangle corners = patches.top().corners;
        patches.pop();
        const auto edge = [&](int from) { return glm::distance(corners[from], corners[(from + 1) % 3]); };
        while (edge(0) < std::max(edge(1), edge(2))) std::rotate(corners.begin(), corners.begin() + 1, corners.end());
        if (edge(0) > walker.radius) {
            const glm::vec3 middle = (corners[0] + corners[1]) / 2.0f;
            add({corners[0], middle, corners[2]});
            add({middle, corners[1], corners[2]});
            continue;
        }
        const glm::vec3 center = (corners[0] + corners[1] + corners[2]) / 3.0f;
        const bool inSight = isInSight(world, center + stature, point + stature);
        if ((hidden && !inSight) || !hasRoomToStand(world, center, walker)) continue;
        if (inSight) return center;
        hidden = center;
    }
    return hidden;
}

}  // namespace sconce::kit
