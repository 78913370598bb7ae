#pragma once

#include <span>
#include <vector>

#include "assets/animation/affine.hpp"
#include "sconce/actor.hpp"
#include "sconce/mesh.hpp"

namespace sconce {

/// Where everything of one actor lies, in its prefab's space.
struct Posture {
    std::vector<Rows> nodes;
    std::vector<std::vector<Rows>> skins;  ///< For each skin, its joints.
    std::vector<Bounds> parts;             ///< Of the skinned ones only.
};

/// What is worked out once for a prefab, so that posing it never looks at a vertex.
class Rig {
public:
    Rig(const Prefab& prefab, const std::vector<Mesh>& meshes);

    void pose(const Prefab& prefab, std::span<const NodePose> poses, Posture& posture) const;

private:
    // Around the vertices that a joint moves. A vertex is a weighted mean of places within such boxes.
    struct Reach {
        int joint = 0;
        glm::vec4 center{0, 0, 0, 1};
        glm::vec3 half{0};
    };

    std::vector<std::vector<Rows>> nodeFromMesh_;  // For each skin.
    std::vector<std::vector<Reach>> reaches_;      // For each part.
};

/// One vertex of a skinned mesh, as the vertex shader places it.
glm::vec3 skinnedPosition(const Mesh& mesh, std::size_t vertex, std::span<const Rows> joints);

}  // namespace sconce
