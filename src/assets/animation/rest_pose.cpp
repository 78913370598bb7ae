#include "assets/animation/rest_pose.hpp"

#include <glm/gtc/quaternion.hpp>

#include "core/math.hpp"

namespace sconce {

glm::mat4 matrixOf(const NodePose& pose) {
    glm::mat4 matrix = glm::mat4_cast(pose.rotation);
    for (int axis = 0; axis < 3; ++axis) matrix[axis] *= pose.scale[axis];
    matrix[3] = glm::vec4(pose.translation, 1);
    return matrix;
}

NodePose poseOf(const glm::dmat4& transform) {
    glm::dmat3 axes(transform);
    glm::dvec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    if (glm::determinant(axes) < 0) scale.x = -scale.x;
    for (int axis = 0; axis < 3; ++axis) {
        if (scale[axis] != 0) axes[axis] /= scale[axis];
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (scale[axis] == 0) axes[axis] = glm::cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
    }
    return {glm::vec3(transform[3]), glm::quat(glm::normalize(glm::quat_cast(axes))), glm::vec3(scale)};
}

std::vector<glm::mat4> restTransforms(const Prefab& prefab) {
    std::vector<glm::mat4> transforms;
    transforms.reserve(prefab.nodes.size());
    for (const Node& node : prefab.nodes) {
        transforms.push_back(node.parent < 0 ? matrixOf(node.rest) : transforms[node.parent] * matrixOf(node.rest));
    }
    return transforms;
}

glm::mat4 prefabFromMesh(const Prefab::Part& part, const std::vector<glm::mat4>& prefabFromNode) {
    if (part.skin >= 0) return glm::mat4(1);
    return part.node < 0 ? part.nodeFromMesh : prefabFromNode[part.node] * part.nodeFromMesh;
}

Mesh skinned(Mesh mesh, const Skin& skin, const std::vector<glm::mat4>& prefabFromNode) {
    std::vector<glm::mat4> joints = skin.nodeFromMesh;
    for (std::size_t i = 0; i < joints.size(); ++i) joints[i] = prefabFromNode[skin.nodes[i]] * joints[i];
    for (std::size_t vertex = 0; vertex < mesh.joints.size(); ++vertex) {
        glm::mat4 blend(0);
        for (int i = 0; i < 4; ++i) blend += joints[mesh.joints[vertex][i]] * mesh.weights[vertex][i];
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
