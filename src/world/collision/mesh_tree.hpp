#pragma once

#include <functional>
#include <span>
#include <vector>

#include "assets/animation/rig.hpp"

namespace sconce::world {

/// Finds the triangles of a mesh in any pose of its skin, without bending the rest. A node has a box for each joint
/// that moves it, and a vertex is a weighted mean of places within those.
class MeshTree {
public:
    MeshTree(const Mesh& mesh, bool skinned);

    /// Calls `visit` with the first index of each triangle that `from + t * way` may cross, in the mesh's posed space,
    /// for a t from 0 to `reach`. `visit` returns the reach from then on. `joints` is empty unless it is skinned.
    void forEachAlong(std::span<const Rows> joints, const glm::vec3& from, const glm::vec3& way, float reach,
                      const std::function<float(std::size_t)>& visit) const;

private:
    struct JointBox {
        glm::vec3 center{0};
        glm::vec3 half{0};
        int joint = 0;
    };
    // Its children follow it.
    struct Node {
        std::uint32_t firstBox = 0, boxCount = 0;
        std::uint32_t firstTriangle = 0, triangleCount = 0;  // None unless it is a leaf.
        std::uint32_t next = 0;                              // The first node that is not below it.
    };

    void addNode(const Mesh& mesh, bool skinned, std::span<std::uint32_t> triangles);

    std::vector<Node> nodes_;  // A tree for each joint, one after another.
    std::vector<JointBox> boxes_;
    std::vector<std::uint32_t> triangles_;
};

/// The joint that moves a triangle the most.
int mainJointOf(const Mesh& mesh, std::size_t firstIndex);

}  // namespace sconce::world
