#include "assets/animation/rig.hpp"

namespace sconce {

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
    const glm::vec4 rest(mesh.positions[vertex], 1), &weights = mesh.weights[vertex];
    glm::vec3 position(0);
    for (int i = 0; i < 4; ++i) {
        if (weights[i] != 0) position += rest * joints[mesh.joints[vertex][i]] * weights[i];
    }
    return position;
}

}  // namespace sconce
