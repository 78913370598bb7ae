#include "world/light/probe_visibility.hpp"

#include <algorithm>

#include <glm/matrix.hpp>

#include "assets/animation/door_motion.hpp"
#include "assets/animation/rest_pose.hpp"
#include "world/collision/static_geometry.hpp"

namespace sconce::world {
namespace {

DoorLeaf leafFor(const Scene& scene, int index) {
    const Actor& actor = scene.actors[index];
    const Prefab& prefab = scene.prefabs[actor.prefab];
    const std::vector<glm::mat4> nodes = restTransforms(prefab);
    DoorLeaf leaf{index, actor.worldFromPrefab, glm::inverse(actor.worldFromPrefab)};
    for (const Prefab::Part& part : prefab.parts)
        leaf.bounds.add(transformed(boundsOf(scene.meshes[part.mesh]), prefabFromMesh(part, nodes)));
    const auto lengthOf = [&](int axis) { return leaf.bounds.size()[axis] * glm::length(actor.worldFromPrefab[axis]); };
    for (int axis = 1; axis < 3; ++axis) {
        if (lengthOf(axis) < lengthOf(leaf.thinAxis)) leaf.thinAxis = axis;
    }
    constexpr int kSweepSteps = 8;
    for (int step = 0; step <= kSweepSteps; ++step) {
        const glm::mat4 motion = doorMotion(*actor.door, static_cast<float>(step) / kSweepSteps);
        leaf.swept.add(transformed(leaf.bounds, motion * leaf.worldFromPrefab));
    }
    return leaf;
}

// The points are in the prefab.
bool crossesLeaf(const DoorLeaf& leaf, const glm::vec3& a, const glm::vec3& b) {
    const float middle = leaf.bounds.center()[leaf.thinAxis];
    const float before = a[leaf.thinAxis] - middle;
    const float after = b[leaf.thinAxis] - middle;
    if ((before < 0) == (after < 0)) return false;
    glm::vec3 point = glm::mix(a, b, before / (before - after));
    point[leaf.thinAxis] = middle;
    // A little more than the leaf, so that nothing is seen through the gap around it.
    const glm::vec3 margin = 0.05f * leaf.bounds.size();
    return glm::clamp(point, leaf.bounds.min - margin, leaf.bounds.max + margin) == point;
}

// A terrain is solid, though it has no triangles at its sides.
bool leavesBySide(const Terrain& terrain, const glm::vec3& from, const glm::vec3& to) {
    const auto isWithin = [&](const glm::vec3& point) {
        return std::abs(point.x) <= terrain.size.x / 2 && std::abs(point.z) <= terrain.size.y / 2;
    };
    return !isWithin(to) && isWithin(from) && from.y < heightAt(terrain, {from.x, from.z});
}

}  // namespace

ProbeVisibility::ProbeVisibility(const State& world) : world_(world) {
    const Scene& scene = world.scene;
    for (int i = 0; i < static_cast<int>(scene.actors.size()); ++i) {
        if (scene.actors[i].door && !world.prefabOf(i).parts.empty()) leaves_.push_back(leafFor(scene, i));
    }
    anySeeThrough_ = std::any_of(scene.instances.begin(), scene.instances.end(), [&](const Instance& instance) {
        return !isOpaque(scene.materials[instance.material]);
    });
    update();
}

void ProbeVisibility::update() {
    for (DoorLeaf& leaf : leaves_) {
        const std::optional<Door>& door = world_.scene.actors[leaf.actor].door;
        if (!door) continue;
        const auto openedBy = [&](float quarters) {
            return leaf.prefabFromWorld * glm::inverse(doorMotion(*door, quarters / DoorCurve::kSteps));
        };
        const float quarters = world_.openness(leaf.actor) * DoorCurve::kSteps;
        leaf.now = openedBy(quarters);
        leaf.poseBefore = openedBy(std::floor(quarters));
        leaf.poseAfter = openedBy(std::ceil(quarters));
    }
}

bool ProbeVisibility::hitsWall(const glm::vec3& from, const glm::vec3& to) const {
    constexpr int kMostPanes = 8;
    const Scene& scene = world_.scene;
    if (scene.terrain && leavesBySide(*scene.terrain, from, to)) return true;
    if (!world_.geometry().blocks(from, to)) return false;
    if (!anySeeThrough_) return true;
    // Glass and foliage are no walls.
    glm::vec3 start = from;
    for (int pane = 0; pane < kMostPanes; ++pane) {
        const std::optional<StaticGeometry::Hit> hit = world_.geometry().firstHit(start, to);
        if (!hit) return false;
        if (hit->instance < 0 || isOpaque(scene.materials[scene.instances[hit->instance].material])) break;
        start = glm::mix(start, to, std::min(hit->share + 1e-3f, 1.0f));
    }
    return true;
}

float ProbeVisibility::between(const glm::vec3& from, const glm::vec3& to, int shutDoor) const {
    const Bounds box{glm::min(from, to), glm::max(from, to)};
    const glm::vec4 start(from, 1), end(to, 1);
    float share = 1;
    for (const DoorLeaf& leaf : leaves_) {
        if (!overlap(box, leaf.swept)) continue;
        const float openness = leaf.actor == shutDoor ? 0 : world_.openness(leaf.actor);
        if (crossesLeaf(leaf, leaf.prefabFromWorld * start, leaf.prefabFromWorld * end)) share *= openness;
        if (openness == 0 || !world_.hasLeaf(leaf.actor)) continue;
        if (crossesLeaf(leaf, leaf.now * start, leaf.now * end)) return 0;
        // A probe that the leaf passes between two baked poses holds a blend of the light on its two sides.
        if (crossesLeaf(leaf, leaf.poseBefore * end, leaf.poseAfter * end)) return 0;
    }
    return share > 0 && !hitsWall(from, to) ? share : 0;
}

glm::vec3 ProbeVisibility::stopAtWall(const glm::vec3& from, const glm::vec3& to) const {
    constexpr float kShort = 0.95f;  // A box that stands on the floor ends exactly at it.
    const std::optional<StaticGeometry::Hit> hit = world_.geometry().firstHit(from, to);
    return glm::mix(from, to, kShort * (hit ? hit->share : 1));
}

const DoorLeaf* ProbeVisibility::leafOf(int actor) const {
    const auto leaf =
        std::find_if(leaves_.begin(), leaves_.end(), [&](const DoorLeaf& other) { return other.actor == actor; });
    return leaf != leaves_.end() && world_.scene.actors[actor].door ? &*leaf : nullptr;
}

}  // namespace sconce::world
