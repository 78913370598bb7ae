#pragma once

#include <vector>

#include "world/collision/triangle.hpp"
#include "world/state.hpp"

namespace sconce::world {

inline Bounds boundsAround(const Capsule& capsule) {
    return grown({glm::min(capsule.from, capsule.to), glm::max(capsule.from, capsule.to)}, capsule.radius);
}

/// Calls `visit` with the index and the box, in the world, of each visible instance that the `StaticGeometry` leaves
/// out, if it is on one of the layers and its box touches the region. All that `ignored` holds is passed over with it.
template <class Visitor>
void forEachMoving(const State& world, const Bounds& region, CollisionLayers layers, ActorId ignored,
                   const Visitor& visit) {
    const bool ignores = world.exists(ignored);
    for (const Solid& solid : world.solids) {
        // One branch for all six sides, since in a crowd none of them can be foretold.
        const glm::vec3 gaps = glm::max(solid.bounds.min - region.max, region.min - solid.bounds.max);
        if (!(maxComponent(gaps) <= 0) || (solid.layers & layers) == 0) continue;
        if (!ignores || !world.isHeldBy(world.scene.instances[solid.instance].actor, ignored.index))
            visit(solid.instance, solid.bounds);
    }
}

/// Calls `visit` with each triangle of an instance, in the world and as it is posed.
template <class Visitor>
void forEachPosedTriangle(const State& world, int index, const Visitor& visit) {
    const Instance& instance = world.scene.instances[index];
    const Mesh& mesh = world.scene.meshes[instance.mesh];
    const std::span<const glm::vec3> posed = world.localPositions(index);
    std::vector<glm::vec3> points(posed.begin(), posed.end());
    for (glm::vec3& point : points) point = instance.worldFromObject * glm::vec4(point, 1);
    for (auto corner = mesh.indices.begin(); corner != mesh.indices.end(); corner += 3) {
        visit(Triangle{points[corner[0]], points[corner[1]], points[corner[2]]});
    }
}

}  // namespace sconce::world
