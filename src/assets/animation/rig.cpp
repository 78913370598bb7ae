#include "assets/animation/rig.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "core/math.hpp"

namespace sconce {
namespace {

// The last key at or before `time`, which lies between the first key and the last.
std::size_t keyBefore(const std::vector<float>& times, float time) {
    // Exporters nearly always space their keys evenly.
    const float share = (time - times.front()) / (times.back() - times.front());
    const auto guess = static_cast<std::size_t>(static_cast<int>(share * static_cast<float>(times.size() - 1)));
    if (guess + 1 < times.size() && times[guess] <= time && time < times[guess + 1]) return guess;
    return std::upper_bound(times.begin(), times.end(), time) - times.begin() - 1;
}

glm::vec4 slerp(const glm::vec4& from, const glm::vec4& to, float share) {
    const float dot = glm::dot(from, to), cosine = std::abs(dot);
    glm::vec2 weights(1 - share, share);
    if (cosine > 0.98f) {
        // Up to a turn of 23 degrees between keys, three terms of the series for sin(t a) / sin(a) are as good as a
        // float. Eberly, "A Fast and Accurate Algorithm for Computing SLERP", 2011.
        const glm::vec2 squares = weights * weights;
        const float bend = cosine - 1;
        weights *= 1.0f + (squares - 1.0f) * (bend / 3) * (1.0f + (squares - 4.0f) * (bend / 10));
    } else {
        const float angle = std::acos(cosine);
        weights = glm::sin(weights * angle) / std::sin(angle);
    }
    return from * weights.x + to * std::copysign(weights.y, dot);
}

glm::vec4 valueAt(const Channel& channel, float time) {
    const std::vector<float>& times = channel.times;
    const std::vector<glm::vec4>& values = channel.values;
    const bool spline = channel.interpolation == Channel::Interpolation::CubicSpline;
    if (time <= times.front()) return values[spline ? 1 : 0];
    if (time >= times.back()) return values[values.size() - (spline ? 2 : 1)];

    const std::size_t key = keyBefore(times, time);
    if (channel.interpolation == Channel::Interpolation::Step) return values[key];
    const float span = times[key + 1] - times[key], t = (time - times[key]) / span;
    const bool turns = channel.property == Channel::Property::Rotation;
    if (!spline) return turns ? slerp(values[key], values[key + 1], t) : glm::mix(values[key], values[key + 1], t);

    const glm::vec4 &start = values[3 * key + 1], &leaving = values[3 * key + 2];
    const glm::vec4 &arriving = values[3 * key + 3], &end = values[3 * key + 4];
    const glm::vec4 value =
        glm::mix(start, end, t * t * (3 - 2 * t)) + span * t * (1 - t) * (leaving * (1 - t) - arriving * t);
    if (!turns) return value;
    const float length = glm::length(value);
    return length > 0 ? value / length : start;
}

Rows blendOfJoints(const Mesh& mesh, std::size_t vertex, std::span<const Rows> joints) {
    Rows blend(0);
    for (int i = 0; i < 4; ++i) {
        if (const float weight = mesh.weights[vertex][i]; weight != 0) blend += joints[mesh.joints[vertex][i]] * weight;
    }
    return blend;
}

}  // namespace

void sampleClip(const Clip& clip, float time, std::span<NodePose> poses) {
    for (const Channel& channel : clip.channels) {
        assert(!channel.times.empty() && static_cast<std::size_t>(channel.node) < poses.size());
        const glm::vec4 value = valueAt(channel, time);
        NodePose& pose = poses[channel.node];
        if (channel.property == Channel::Property::Translation) pose.translation = value;
        if (channel.property == Channel::Property::Rotation) pose.rotation = {value.w, value.x, value.y, value.z};
        if (channel.property == Channel::Property::Scale) pose.scale = value;
    }
}

void blendTowards(NodePose& pose, const NodePose& target, float share) {
    pose.translation = glm::mix(pose.translation, target.translation, share);
    pose.scale = glm::mix(pose.scale, target.scale, share);
    // A straight mix follows the same arc as a slerp, at a pace that is too nearly even for a fade to show it.
    const float towards = std::copysign(share, glm::dot(pose.rotation, target.rotation));
    pose.rotation = glm::normalize(pose.rotation * (1 - share) + target.rotation * towards);
}

Rig::Rig(const Prefab& prefab, const std::vector<Mesh>& meshes) {
    for (const Skin& skin : prefab.skins) {
        std::vector<Rows>& rows = nodeFromMesh_.emplace_back();
        for (const glm::mat4& matrix : skin.nodeFromMesh) rows.push_back(rowsOf(matrix));
    }
    for (const Prefab::Part& part : prefab.parts) {
        std::vector<JointBox>& jointBoxes = jointBoxes_.emplace_back();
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
            if (!box.empty()) jointBoxes.push_back({joint, glm::vec4(box.center(), 1), box.size() / 2.0f});
        }
    }
}

void Rig::pose(const Prefab& prefab, std::span<const NodePose> poses, Posture& posture) const {
    assert(poses.size() == prefab.nodes.size() && jointBoxes_.size() == prefab.parts.size());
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
        for (const JointBox& box : jointBoxes_[part]) {
            // Arvo, "Transforming Axis-Aligned Bounding Boxes", 1990.
            const Rows& rows = posture.skins[prefab.parts[part].skin][box.joint];
            const auto extent = [&](int axis) { return glm::dot(glm::abs(glm::vec3(rows[axis])), box.half); };
            const glm::vec3 center = box.center * rows, half(extent(0), extent(1), extent(2));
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
