// What moves, as queries see it; and the triangles that other libraries are given.

#include <glm/matrix.hpp>

#include "core/checks.hpp"
#include "core/containers.hpp"
#include "world/moving_triangles.hpp"

namespace sconce {
namespace {

// From a line to a box that may be turned. The distance is convex along the line, so thirds find its least.
float distanceToBox(const Capsule& capsule, const Bounds& box, const glm::mat4& worldFromBox) {
    const glm::mat4 boxFromWorld = glm::inverse(worldFromBox);
    const auto distanceAt = [&](float share) {
        const glm::vec3 point = glm::mix(capsule.from, capsule.to, share);
        const glm::vec3 nearest = glm::clamp(glm::vec3(boxFromWorld * glm::vec4(point, 1)), box.min, box.max);
        return glm::distance(point, glm::vec3(worldFromBox * glm::vec4(nearest, 1)));
    };
    constexpr int kSteps = 30;
    float low = 0, high = 1;
    for (int step = 0; step < kSteps && capsule.from != capsule.to; ++step) {
        const float early = glm::mix(low, high, 1 / 3.0f), late = glm::mix(low, high, 2 / 3.0f);
        distanceAt(early) < distanceAt(late) ? high = late : low = early;
    }
    return distanceAt(low);
}

// By separating axes. Gottschalk et al., "OBBTree", 1996.
bool overlapsBox(const Bounds& upright, const Bounds& box, const glm::mat4& worldFromBox) {
    const glm::mat3 edges(worldFromBox), world(1);
    const glm::vec3 apart = glm::vec3(worldFromBox * glm::vec4(box.center(), 1)) - upright.center();
    const auto separates = [&](const glm::vec3& axis) {
        const float reach = glm::dot(glm::abs(axis), upright.size()) + glm::dot(glm::abs(axis * edges), box.size());
        return 2 * std::abs(glm::dot(axis, apart)) > reach;
    };
    for (int i = 0; i < 3; ++i) {
        if (separates(glm::cross(edges[i], edges[(i + 1) % 3]))) return false;
        for (int j = 0; j < 3; ++j) {
            if (separates(glm::cross(edges[i], world[j]))) return false;
        }
    }
    return true;
}

template <class Touches>
std::vector<ActorId> actorsTouching(const world::State& state, const Bounds& region, CollisionLayers layers,
                                    const Touches& touches) {
    std::vector<ActorId> found;
    world::forEachMoving(state, region, layers, {}, [&](int index, const Bounds&) {
        const Instance& instance = state.scene.instances[index];
        if (instance.actor < 0 || (!found.empty() && found.back().index == instance.actor)) return;
        if (touches(state.localBounds(index), instance.worldFromObject)) found.push_back(state.idOf(instance.actor));
    });
    return found;
}

void addTriangles(const world::State& state, int index, const std::optional<Bounds>& region, CollisionMesh& all) {
    const Instance& instance = state.scene.instances[index];
    const std::vector<std::uint32_t>& indices = state.scene.meshes[instance.mesh].indices;
    const std::span<const glm::vec3> local = state.localPositions(index);
    const auto placed = [&](std::uint32_t vertex) {
        return glm::vec3(instance.worldFromObject * glm::vec4(local[vertex], 1));
    };
    const bool mirrored = glm::determinant(glm::mat3(instance.worldFromObject)) < 0;
    std::vector<int> numbers(local.size(), -1);
    for (std::size_t first = 0; first < indices.size(); first += 3) {
        const std::array corners{indices[first], indices[first + (mirrored ? 2 : 1)],
                                 indices[first + (mirrored ? 1 : 2)]};
        const world::Triangle triangle{placed(corners[0]), placed(corners[1]), placed(corners[2])};
        if (region && !world::overlap(world::boundsAround(triangle), *region)) continue;
        for (int i = 0; i < 3; ++i) {
            if (numbers[corners[i]] < 0) numbers[corners[i]] = addTo(all.positions, triangle[i]);
            all.indices.push_back(numbers[corners[i]]);
        }
    }
}

}  // namespace

void world::State::updateSolid(int instance) {
    if (instance >= std::ssize(solidOfInstance_)) solidOfInstance_.resize(instance + 1, -1);
    if (solidOfInstance_[instance] < 0) solidOfInstance_[instance] = addTo(solids, {});
    const Instance& source = scene.instances[instance];
    Solid& solid = solids[solidOfInstance_[instance]] = {.instance = instance};
    if (!source.visible) return;
    solid.bounds = transformed(localBounds(instance), source.worldFromObject);
    solid.layers = source.actor < 0 ? kSolidLayer : scene.actors[source.actor].layers;
}

const world::MeshTree& world::State::treeOf(int instance) const {
    const int mesh = scene.instances[instance].mesh;
    const bool skinned = !jointRows(instance).empty();
    const std::lock_guard lock(queryMutex_);
    return trees_.try_emplace({mesh, skinned}, scene.meshes[mesh], skinned).first->second;
}

void world::State::forgetTree(int mesh) {
    for (const bool skinned : {false, true}) trees_.erase({mesh, skinned});
}

std::vector<ActorId> World::overlapping(const Capsule& capsule, CollisionLayers layers) const {
    require(isFinite(capsule.from) && isFinite(capsule.to) && isWithin(capsule.radius, 0), "overlapping",
            "the capsule must be finite, and its radius must not be negative");
    constexpr float kRounding = 1e-4f;
    return actorsTouching(*state_, world::boundsAround(capsule), layers,
                          [&](const Bounds& box, const glm::mat4& place) {
                              return distanceToBox(capsule, box, place) <= capsule.radius + kRounding;
                          });
}

std::vector<ActorId> World::overlapping(const Bounds& box, CollisionLayers layers) const {
    return actorsTouching(*state_, box, layers,
                          [&](const Bounds& part, const glm::mat4& place) { return overlapsBox(box, part, place); });
}

CollisionMesh World::collisionMesh(const std::optional<Bounds>& region) const {
    CollisionMesh all;
    for (int index = 0; index < countOf(scene().instances); ++index) {
        const Instance& instance = scene().instances[index];
        if (instance.kind != ObjectKind::Dynamic && instance.visible) addTriangles(*state_, index, region, all);
    }
    if (!scene().terrain) return all;
    const Bounds whole = boundsOf(*scene().terrain);
    if (region && !world::overlap(*region, whole)) return all;
    state_->geometry().forEachTerrainTriangle(region.value_or(whole), [&](const world::Triangle& triangle, int) {
        for (const glm::vec3& corner : triangle) all.indices.push_back(addTo(all.positions, corner));
    });
    return all;
}

CollisionMesh World::collisionMesh(ActorId actor) const {
    CollisionMesh all;
    const int first = state_->bodies[state_->indexOf(actor)].firstInstance;
    for (int part = 0; part < countOf(state_->prefabOf(actor.index).parts); ++part)
        addTriangles(*state_, first + part, {}, all);
    return all;
}

}  // namespace sconce
