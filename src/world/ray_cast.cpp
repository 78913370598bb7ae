#include <glm/matrix.hpp>

#include "core/checks.hpp"
#include "scene/contents.hpp"
#include "world/moving_triangles.hpp"
#include "world/state.hpp"

namespace sconce {
namespace {

constexpr float kMarginOfFlatBoxes = 1e-4f;

struct TriangleHit {
    float distance = 0;
    glm::vec3 normal{0};
    std::size_t firstIndex = 0;
};

// Only the triangles near the ray are skinned.
std::optional<TriangleHit> hitOnInstance(const world::State& state, int index, const glm::vec3& origin,
                                         const glm::vec3& way, float reach) {
    const Instance& instance = state.scene.instances[index];
    const Mesh& mesh = state.scene.meshes[instance.mesh];
    const std::span<const float> weights = state.morphWeights(index);
    const bool morphed = std::any_of(weights.begin(), weights.end(), [](float weight) { return weight != 0; });
    const std::span<const glm::vec3> positions = morphed ? state.localPositions(index) : std::span(mesh.positions);
    const std::span<const Rows> joints = morphed ? std::span<const Rows>() : state.jointRows(index);
    const Rows worldFromMesh = rowsOf(instance.worldFromObject);

    std::optional<TriangleHit> nearest;
    const auto test = [&](std::size_t first) {
        world::Triangle triangle;
        for (int i = 0; i < 3; ++i) {
            const std::uint32_t vertex = mesh.indices[first + i];
            glm::vec3 point = positions[vertex];
            if (!joints.empty()) point = skinnedPosition(mesh, vertex, point, joints);
            triangle[i] = moved(point, worldFromMesh);
        }
        if (const std::optional<float> distance = world::crossing(triangle, origin, way, reach))
            nearest = {reach = *distance, world::normalAgainst(triangle, way), first};
        return reach;
    };

    const glm::mat3 meshFromWorld = glm::inverse(glm::mat3(instance.worldFromObject));
    if (morphed || !isFinite(meshFromWorld)) {
        for (std::size_t first = 0; first < mesh.indices.size(); first += 3) test(first);
        return nearest;
    }
    const glm::vec3 from = meshFromWorld * (origin - glm::vec3(instance.worldFromObject[3]));
    state.treeOf(index).forEachAlong(joints, from, meshFromWorld * way, reach, test);
    return nearest;
}

std::string boneAt(const world::State& state, int index, std::size_t firstIndex) {
    const Instance& instance = state.scene.instances[index];
    if (instance.actor < 0) return {};
    const Prefab& prefab = state.prefabOf(instance.actor);
    const Prefab::Part& part = prefab.parts[index - state.bodies[instance.actor].firstInstance];
    const int node = part.skin < 0
                         ? part.node
                         : prefab.skins[part.skin].nodes[world::mainJointOf(state.scene.meshes[part.mesh], firstIndex)];
    return node < 0 ? std::string() : prefab.nodes[node].name;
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
    if ((ray.layers & kSolidLayer) != 0) {
        const std::set<int>* passed = ray.hitsHidden ? nullptr : &state_->cutAway;
        if (const auto wall = state_->geometry().firstHit(ray.origin, way, reach, passed))
            hit(wall->share, wall->normal, wall->instance);
    }

    // The nearest boxes go first, so that the rest are seldom opened.
    std::vector<std::pair<float, int>> boxes;
    const glm::vec3 rate = world::reciprocalOf(way);
    const Bounds region = world::boundsAround(Capsule{ray.origin, ray.origin + way * reach, kMarginOfFlatBoxes});
    world::forEachMoving(*state_, region, ray.layers, ray.ignore, [&](int instance, const Bounds& bounds) {
        const float distance = world::entryInto(world::grown(bounds, kMarginOfFlatBoxes), ray.origin, rate);
        if (distance > reach || (!ray.hitsActors && !isDoor(scene(), scene().instances[instance]))) return;
        if (ray.hitsHidden || !state_->isCutAway(instance)) boxes.emplace_back(distance, instance);
    });
    std::sort(boxes.begin(), boxes.end());
    std::optional<std::size_t> triangle;
    for (const auto& [distance, instance] : boxes) {
        if (distance > reach) break;
        if (const std::optional<TriangleHit> found = hitOnInstance(*state_, instance, ray.origin, way, reach)) {
            hit(found->distance, found->normal, instance);
            triangle = found->firstIndex;
        }
    }
    if (nearest && triangle) nearest->bone = boneAt(*state_, nearest->instance, *triangle);
    return nearest;
}

ActorId World::doorAlong(const Ray& ray) const {
    const std::optional<RayHit> hit = castRay(ray);
    ActorId nearest = hit && hit->actor && actor(hit->actor).door ? hit->actor : ActorId();
    float reach = hit ? hit->distance : std::min(ray.reach, std::numeric_limits<float>::max());
    for (const ActorId id : actors()) {
        if (!actor(id).door || isBroken(id) || id == ray.ignore || doorway(id).empty()) continue;
        const float distance = world::entryInto(world::grown(doorway(id), kMarginOfFlatBoxes), ray.origin,
                                                world::reciprocalOf(glm::normalize(ray.direction)));
        if (distance <= reach) nearest = id;
        reach = std::min(reach, distance);
    }
    return nearest;
}

}  // namespace sconce
