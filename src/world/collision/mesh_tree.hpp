#pragma once

#include <span>
#include <vector>

#include "assets/animation/rig.hpp"

namespace sconce::world {

/// Finds the triangles of a mesh in any pose of its skin, without bending the rest. A node has a box for each joint
/// that moves it, and a vertex is a weighted mean of places within those.
class MeshTree {
public:
    MeshTree(const Mesh& mesh, bool skinned);

    /// Calls `visit` with the first index of each triangle for whose boxes, in the mesh's posed space, `enters` is
    /// true. `joints` is empty unless it is skinned.
    template <class Enters, class Visitor>
    void forEach(std::span<const Rows> joints, const Enters& enters, const Visitor& visit) const {
        for (std::size_t index = 0; index < nodes_.size();) {
            const Node& node = nodes_[index];
            if (!enters(boundsOf(node, joints))) {
                index = node.next;
                continue;
            }
            for (std::uint32_t i = 0; i < node.triangleCount; ++i) visit(triangles_[node.firstTriangle + i]);
            ++index;
        }
    }

private:
    struct JointBox {
        glm::vec4 center{0, 0, 0, 1};
        glm::vec3 half{0};
        int joint = 0;
    };
    // Its children follow it.
    struct Node {
        std::uint32_t firstBox = 0, boxCount = 0;
        std::uint32_t firstTriangle = 0, triangleCount = 0;  // None unless it is a leaf.
        std::uint32_t next = 0;                              // The first node that is not below it.
    };

    Bounds boundsOf(const Node& node, std::span<const Rows> joints) const {
        Bounds bounds;
        for (const JointBox& box : std::span(boxes_).subspan(node.firstBox, node.boxCount)) {
            const glm::vec3 center = box.center;
            bounds.add(joints.empty() ? Bounds{center - box.half, center + box.half}
                                      : movedBox(box.center, box.half, joints[box.joint]));
        }
        return bounds;
    }

    void addNode(const Mesh& mesh, bool skinned, std::span<std::uint32_t> triangles);

    std::vector<Node> nodes_;  // A tree for each joint, one after another.
    std::vector<JointBox> boxes_;
    std::vector<std::uint32_t> triangles_;
};

/// The joint that moves a triangle the most.
int mainJointOf(const Mesh& mesh, std::size_t firstIndex);

}  // namespace sconce::world
