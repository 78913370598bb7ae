#pragma once

#include <vector>

#include "world/collision/triangle.hpp"
#include "world/state.hpp"

namespace sconce::world {

/// Calls `visit` with the index and the box, in the world, of each visible instance that the `StaticGeometry` leaves
/// out.
template <class Visitor>
void forEachMoving(const State& world, ActorId ignored, const Visitor& visit) {
    const std::vector<Instance>& instances = world.scene.instances;
    const bool ignores = world.exists(ignored);
    for (int i = 0; i < static_cast<int>(instances.size()); ++i) {
        const Instance& instance = instances[i];
        if (instance.kind != ObjectKind::Dynamic || !instance.visible) continue;
        if (ignores && instance.actor == ignored.index) continue;
        const Bounds bounds = transformed(world.localBounds(i), instance.worldFromObject);
        if (!bounds.empty()) visit(i, bounds);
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
