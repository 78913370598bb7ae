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

/// Where a part's mesh lies in the prefab, given where the nodes do. For a skinned part, its `restingMesh`.
glm::mat4 prefabFromMesh(const Prefab::Part& part, const std::vector<glm::mat4>& prefabFromNode);

/// A part's mesh as its morph targets and its skin shape it, and without either.
Mesh restingMesh(Mesh mesh, const Prefab::Part& part, const Prefab& prefab,
                 const std::vector<glm::mat4>& prefabFromNode);

}  // namespace sconce
