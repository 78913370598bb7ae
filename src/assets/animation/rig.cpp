#include "assets/animation/rig.hpp"

#include <cassert>

#include "core/math.hpp"

namespace sconce {
namespace {

Rows blendOfJoints(const Mesh& mesh, std::size_t vertex, std::span<const Rows> joints) {
    Rows blend(0);
    for (int i = 0; i < 4; ++i) {
        if (const float weight = mesh.weights[vertex][i]; weight != 0) blend += joints[mesh.joints[vertex][i]] * weight;
    }
    return blend;
}

}  // namespace

Rig::Rig(const Prefab& prefab, const std::vector<Mesh>& meshes) {
    for (const Skin& skin : prefab.skins) {
        std::vector<Rows>& rows = nodeFromMesh_.emplace_back();
        for (const glm::mat4& matrix : skin.nodeFromMesh) rows.push_back(rowsOf(matrix));
    }
    for (const Prefab::Part& part : prefab.parts) {
        std::vector<Reach>& reaches = reaches_.emplace_back();
        if (part.skin < 0) continue;
        const Mesh& mesh = meshes[part.mesh];
        std::vector<Bounds> boxes(prefab.skins[part.skin].nodes.size());
        for (std::size_t vertex = 0; vertex < mesh.joints.size(); ++vertex) {
            for (int i = 0; i < 4; ++i) {
                if (mesh.weights[vertex][i] != 0) boxes[mesh.joints[vertex][i]].add(mesh.positions[vertex]);
            }
        }
        for (int joint = 0; joint < static_cast<int>(boxes.size()); ++joint) {
            const Bounds& box = boxes[joint];
            if (!box.empty()) reaches.push_back({joint, glm::vec4(box.center(), 1), box.size() / 2.0f});
        }
    }
}

void Rig::pose(const Prefab& prefab, std::span<const NodePose> poses, Posture& posture) const {
    assert(poses.size() == prefab.nodes.size() && reaches_.size() == prefab.parts.size());
    posture.nodes.resize(poses.size());
    for (std::size_t i = 0; i < poses.size(); ++i) {
        const int parent = prefab.nodes[i].parent;
        const Rows local = rowsOf(poses[i]);
        posture.nodes[i] = parent < 0 ? local : compose(posture.nodes[parent], local);
    }

    posture.skins.resize(prefab.skins.size());
    for (std::size_t skin = 0; skin < prefab.skins.size(); ++skin) {
        const std::vector<int>& nodes = prefab.skins[skin].nodes;
        std::vector<Rows>& joints = posture.skins[skin];
        joints.resize(nodes.size());
        for (std::size_t i = 0; i < nodes.size(); ++i)
            joints[i] = compose(posture.nodes[nodes[i]], nodeFromMesh_[skin][i]);
    }

    posture.parts.resize(prefab.parts.size());
    for (std::size_t part = 0; part < prefab.parts.size(); ++part) {
        Bounds bounds;
        for (const Reach& reach : reaches_[part]) {
            // Arvo, "Transforming Axis-Aligned Bounding Boxes", 1990.
            const Rows& rows = posture.skins[prefab.parts[part].skin][reach.joint];
            const auto extent = [&](int axis) { return glm::dot(glm::abs(glm::vec3(rows[axis])), reach.half); };
            const glm::vec3 center = reach.center * rows, half(extent(0), extent(1), extent(2));
            bounds.add(Bounds{center - half, center + half});
        }
        posture.parts[part] = bounds;
    }
}

glm::vec3 skinnedPosition(const Mesh& mesh, std::size_t vertex, std::span<const Rows> joints) {
    return glm::vec4(mesh.positions[vertex], 1) * blendOfJoints(mesh, vertex, joints);
}

Mesh skinned(Mesh mesh, std::span<const Rows> joints) {
    assert(mesh.weights.size() == mesh.joints.size());
    for (std::size_t vertex = 0; vertex < mesh.joints.size(); ++vertex) {
        const glm::mat4 blend = matrixOf(blendOfJoints(mesh, vertex, joints));
        const glm::mat3 linear(blend);
        mesh.positions[vertex] = blend * glm::vec4(mesh.positions[vertex], 1);
        mesh.normals[vertex] = normalizeOr(mesh.normals[vertex] * glm::inverse(linear), mesh.normals[vertex]);
        if (mesh.tangents.empty()) continue;
        glm::vec4& tangent = mesh.tangents[vertex];
        tangent = glm::vec4(normalizeOr(linear * glm::vec3(tangent), tangent), tangent.w);
    }
    mesh.joints = {};
    mesh.weights = {};
    return mesh;
}

}  // namespace sconce
