#pragma once

#include "sconce/actor.hpp"
#include "sconce/mesh.hpp"

// Prefabs as they stand when no clip plays.

namespace sconce {

glm::mat4 matrixOf(const NodePose& pose);

/// The reverse of `matrixOf`. Shear is lost.
NodePose poseOf(const glm::dmat4& transform);

/// Where each node lies in the prefab.
std::vector<glm::mat4> restTransforms(const Prefab& prefab);

/// Where a part's mesh lies in the prefab, given where the nodes do. For a skinned part, once it is `skinned`.
glm::mat4 prefabFromMesh(const Prefab::Part& part, const std::vector<glm::mat4>& prefabFromNode);

/// The mesh bent by its skin, in the prefab's space, and without joints.
Mesh skinned(Mesh mesh, const Skin& skin, const std::vector<glm::mat4>& prefabFromNode);

}  // namespace sconce
