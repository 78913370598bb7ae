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

// A channel's value at one time is a weighted sum of up to four of those that it holds.
struct KeyBlend {
    std::size_t first = 0;  // The key's value. A spline's next three are the tangents that follow, and the next value.
    std::size_t count = 1;
    glm::vec4 shares{1, 0, 0, 0};
};

KeyBlend keysAt(const Channel& channel, float time) {
    const std::vector<float>& times = channel.times;
    const bool spline = channel.interpolation == Channel::Interpolation::CubicSpline;
    const auto valueOf = [&](std::size_t key) { return spline ? 3 * key + 1 : key; };
    if (time <= times.front()) return {valueOf(0)};
    if (time >= times.back()) return {valueOf(times.size() - 1)};

    const std::size_t key = keyBefore(times, time);
    if (channel.interpolation == Channel::Interpolation::Step) return {key};
    const float span = times[key + 1] - times[key], t = (time - times[key]) / span;
    if (!spline) return {key, 2, {1 - t, t, 0, 0}};
    const float eased = t * t * (3 - 2 * t), swing = span * t * (1 - t);
    return {valueOf(key), 4, {1 - eased, swing * (1 - t), -swing * t, eased}};
}

Rows blendOfJoints(const Mesh& mesh, std::size_t vertex, std::span<const Rows> joints) {
    Rows blend(0);
    for (int i = 0; i < 4; ++i) {
        if (const float weight = mesh.weights[vertex][i]; weight != 0) blend += joints[mesh.joints[vertex][i]] * weight;
    }
    return blend;
}

}  // namespace

glm::vec4 valueAt(const Channel& channel, float time) {
    const KeyBlend keys = keysAt(channel, time);
    const glm::vec4* values = &channel.values[keys.first];
    if (keys.count == 1) return values[0];
    const bool turns = channel.property == Channel::Property::Rotation;
    if (turns && keys.count == 2) return slerp(values[0], values[1], keys.shares[1]);

    glm::vec4 value(0);
    for (std::size_t i = 0; i < keys.count; ++i) value += values[i] * keys.shares[i];
    if (!turns) return value;
    const float length = glm::length(value);
    return length > 0 ? value / length : values[0];
}

void sampleClip(const Clip& clip, float time, std::span<NodePose> poses) {
    for (const Channel& channel : clip.channels) {
        assert(!channel.times.empty() && static_cast<std::size_t>(channel.node) < poses.size());
        if (channel.property == Channel::Property::Weights) continue;
        const glm::vec4 value = valueAt(channel, time);
        NodePose& pose = poses[channel.node];
        if (channel.property == Channel::Property::Translation) pose.translation = value;
        if (channel.property == Channel::Property::Rotation) pose.rotation = {value.w, value.x, value.y, value.z};
        if (channel.property == Channel::Property::Scale) pose.scale = value;
    }
}

void sampleWeights(const Clip& clip, float time, NodeWeights& weights) {
    for (const Channel& channel : clip.channels) {
        if (channel.property != Channel::Property::Weights) continue;
        const KeyBlend keys = keysAt(channel, time);
        std::vector<float>& own = weights[channel.node];
        for (std::size_t target = 0; target < own.size(); ++target) {
            own[target] = 0;
            for (std::size_t i = 0; i < keys.count; ++i)
                own[target] += channel.weights[(keys.first + i) * own.size() + target] * keys.shares[i];
        }
    }
}

void blendTowards(NodePose& pose, const NodePose& target, float share) {
    pose.translation = glm::mix(pose.translation, target.translation, share);
    pose.scale = glm::mix(pose.scale, target.scale, share);
    // A straight mix follows the same arc as a slerp, at a pace that is too nearly even for a fade to show it.
    const float towards = std::copysign(share, glm::dot(pose.rotation, target.rotation));
    pose.rotation = glm::normalize(pose.rotation * (1 - share) + target.rotation * towards);
}

void blendTowards(std::vector<float>& weights, const std::vector<float>& target, float share) {
    for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = glm::mix(weights[i], target[i], share);
}

Rig::Rig(const Prefab& prefab, const std::vector<Mesh>& meshes) {
    for (const Skin& skin : prefab.skins) {
        std::vector<Rows>& rows = nodeFromMesh_.emplace_back();
        for (const glm::mat4& matrix : skin.nodeFromMesh) rows.push_back(rowsOf(matrix));
    }
    for (const Prefab::Part& part : prefab.parts) {
        std::vector<JointBox>& jointBoxes = jointBoxes_.emplace_back();
        const Mesh& mesh = meshes[part.mesh];
        if (part.morphNode >= 0) morphBounds_.try_emplace(part.mesh, mesh);
        if (part.skin < 0) continue;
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
    for (std::size_t part = 0; part < prefab.parts.size(); ++part)
        posture.parts[part] = boundsOfPart(prefab.parts[part], jointBoxes_[part], posture);
}

Bounds Rig::boundsOfPart(const Prefab::Part& part, std::span<const JointBox> boxes, const Posture& posture) const {
    Bounds offsets{glm::vec3(0), glm::vec3(0)};
    if (part.morphNode >= 0) {
        const MorphBounds& morph = morphBounds_.at(part.mesh);
        if (part.skin < 0) return morph.ofShape(posture.weights[part.morphNode]);
        offsets = morph.ofOffsets(posture.weights[part.morphNode]);
    }
    const glm::vec4 shift(offsets.center(), 0);
    const glm::vec3 growth = offsets.size() / 2.0f;
    Bounds bounds;
    for (const JointBox& box : boxes)
        bounds.add(movedBox(box.center + shift, box.half + growth, posture.skins[part.skin][box.joint]));
    return bounds;
}

std::vector<glm::vec3> posedPositions(const Mesh& mesh, std::span<const float> weights, std::span<const Rows> joints) {
    std::vector<glm::vec3> positions = morphedPositions(mesh, weights);
    for (std::size_t vertex = 0; vertex < positions.size() && !joints.empty(); ++vertex)
        positions[vertex] = skinnedPosition(mesh, vertex, positions[vertex], joints);
    return positions;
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
