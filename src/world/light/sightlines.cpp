#include "world/light/sightlines.hpp"

#include <algorithm>

#include <glm/matrix.hpp>

#include "assets/animation/door_motion.hpp"
#include "assets/animation/rest_pose.hpp"
#include "world/collision/static_geometry.hpp"

namespace sconce::world {
namespace {

Leaf leafFor(const Scene& scene, int index) {
    const Actor& actor = scene.actors[index];
    const Prefab& prefab = scene.prefabs[actor.prefab];
    const std::vector<glm::mat4> nodes = restTransforms(prefab);
    Leaf leaf{index, actor.worldFromPrefab, glm::inverse(actor.worldFromPrefab)};
    for (const Prefab::Part& part : prefab.parts)
        leaf.bounds.add(transformed(boundsOf(scene.meshes[part.mesh]), prefabFromMesh(part, nodes)));
    const auto lengthOf = [&](int axis) { return leaf.bounds.size()[axis] * glm::length(actor.worldFromPrefab[axis]); };
    for (int axis = 1; axis < 3; ++axis) {
        if (lengthOf(axis) < lengthOf(leaf.thinAxis)) leaf.thinAxis = axis;
    }
    return leaf;
}

bool crossesLeaf(const Leaf& leaf, const glm::vec3& from, const glm::vec3& to) {
    const glm::vec3 a = leaf.prefabFromWorld * glm::vec4(from, 1);
    const glm::vec3 b = leaf.prefabFromWorld * glm::vec4(to, 1);
    const float before = a[leaf.thinAxis] - leaf.middle();
    const float after = b[leaf.thinAxis] - leaf.middle();
    if ((before < 0) == (after < 0)) return false;
    glm::vec3 point = glm::mix(a, b, before / (before - after));
    point[leaf.thinAxis] = leaf.middle();
    // A little more than the leaf, so that nothing is seen through the gap around it.
    const glm::vec3 margin = 0.05f * leaf.bounds.size();
    return glm::clamp(point, leaf.bounds.min - margin, leaf.bounds.max + margin) == point;
}

Bounds sweptBox(const Leaf& leaf, const Door& door) {
    constexpr int kSteps = 8;
    Bounds box;
    for (int step = 0; step <= kSteps; ++step)
        box.add(transformed(leaf.bounds, doorMotion(door, static_cast<float>(step) / kSteps) * leaf.worldFromPrefab));
    return box;
}

// A terrain is solid, though it has no triangles at its sides.
bool leavesBySide(const Terrain& terrain, const glm::vec3& from, const glm::vec3& to) {
    const auto isWithin = [&](const glm::vec3& point) {
        return std::abs(point.x) <= terrain.size.x / 2 && std::abs(point.z) <= terrain.size.y / 2;
    };
    return !isWithin(to) && isWithin(from) && from.y < heightAt(terrain, {from.x, from.z});
}

}  // namespace

Sightlines::Sightlines(const State& world) : world_(world) {
    const Scene& scene = world.scene;
    for (int i = 0; i < static_cast<int>(scene.actors.size()); ++i) {
        if (!scene.actors[i].door || scene.prefabs[scene.actors[i].prefab].parts.empty()) continue;
        const Leaf& leaf = leaves_.emplace_back(leafFor(scene, i));
        sweptBoxes_.push_back(sweptBox(leaf, *scene.actors[i].door));
    }
    anySeeThrough_ = std::any_of(scene.instances.begin(), scene.instances.end(), [&](const Instance& instance) {
        return !isOpaque(scene.materials[instance.material]);
    });
}

bool Sightlines::isWalled(const glm::vec3& from, const glm::vec3& to) const {
    constexpr int kMostPanes = 8;
    const Scene& scene = world_.scene;
    if (scene.terrain && leavesBySide(*scene.terrain, from, to)) return true;
    if (!world_.geometry().blocks(from, to)) return false;
    if (!anySeeThrough_) return true;
    // Glass and leaves are no walls.
    glm::vec3 start = from;
    for (int pane = 0; pane < kMostPanes; ++pane) {
        const std::optional<StaticGeometry::Hit> hit = world_.geometry().firstHit(start, to);
        if (!hit) return false;
        if (hit->instance < 0 || isOpaque(scene.materials[scene.instances[hit->instance].material])) break;
        start = glm::mix(start, to, std::min(hit->share + 1e-3f, 1.0f));
    }
    return true;
}

float Sightlines::clearness(const glm::vec3& from, const glm::vec3& to, int shutDoor) const {
    const Bounds box{glm::min(from, to), glm::max(from, to)};
    float share = 1;
    for (std::size_t i = 0; i < leaves_.size(); ++i) {
        if (!overlap(box, sweptBoxes_[i])) continue;
        const Leaf& leaf = leaves_[i];
        const float openness = leaf.actor == shutDoor ? 0 : world_.openness(leaf.actor);
        if (crossesLeaf(leaf, from, to)) share *= openness;
        if (openness == 0 || !world_.hasLeaf(leaf.actor)) continue;
        const auto shutFrom = [&](float open) {
            return glm::inverse(doorMotion(*world_.scene.actors[leaf.actor].door, open));
        };
        const glm::vec4 start(from, 1), end(to, 1);
        if (crossesLeaf(leaf, shutFrom(openness) * start, shutFrom(openness) * end)) return 0;
        // A probe that the leaf passes between two baked poses holds a blend of the light on its two sides.
        const float steps = openness * DoorCurve::kSteps;
        if (crossesLeaf(leaf, shutFrom(std::floor(steps) / DoorCurve::kSteps) * end,
                        shutFrom(std::ceil(steps) / DoorCurve::kSteps) * end))
            return 0;
    }
    return share > 0 && !isWalled(from, to) ? share : 0;
}

glm::vec3 Sightlines::reach(const glm::vec3& from, const glm::vec3& to) const {
    constexpr float kShort = 0.95f;  // A box that stands on the floor ends exactly at it.
    const std::optional<StaticGeometry::Hit> hit = world_.geometry().firstHit(from, to);
    return glm::mix(from, to, kShort * (hit ? hit->share : 1));
}

const Leaf* Sightlines::leafOf(int actor) const {
    const auto leaf =
        std::find_if(leaves_.begin(), leaves_.end(), [&](const Leaf& other) { return other.actor == actor; });
    return leaf != leaves_.end() && world_.scene.actors[actor].door ? &*leaf : nullptr;
}

}  // namespace sconce::world
