#include "assets/animation/rest_pose.hpp"

#include "assets/animation/rig.hpp"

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

Mesh restingMesh(Mesh mesh, const Prefab::Part& part, const Prefab& prefab,
                 const std::vector<glm::mat4>& prefabFromNode) {
    if (part.morphNode >= 0) mesh = morphed(std::move(mesh), prefab.nodes[part.morphNode].weights);
    if (part.skin < 0) return mesh;
    const Skin& skin = prefab.skins[part.skin];
    std::vector<Rows> joints(skin.nodes.size());
    for (std::size_t i = 0; i < joints.size(); ++i)
        joints[i] = rowsOf(prefabFromNode[skin.nodes[i]] * skin.nodeFromMesh[i]);
    return skinned(std::move(mesh), joints);
}

}  // namespace sconce
