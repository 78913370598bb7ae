#pragma once

#include <map>
#include <span>
#include <vector>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x4.hpp>

#include "assets/meshes/morph.hpp"
#include "sconce/actor.hpp"
#include "sconce/mesh.hpp"

namespace sconce {

/// The first three rows of a transform, which is how a GPU takes joints: `vec4(point, 1) * rows`.
using Rows = glm::mat3x4;

inline Rows rowsOf(const glm::mat4& transform) {
    return {glm::transpose(transform)};
}

inline glm::mat4 matrixOf(const Rows& rows) {
    return glm::transpose(glm::mat4(rows));
}

inline Rows rowsOf(const NodePose& pose) {
    const glm::mat3 turn = glm::mat3_cast(pose.rotation);
    const auto row = [&](int i) {
        return glm::vec4(glm::vec3(turn[0][i], turn[1][i], turn[2][i]) * pose.scale, pose.translation[i]);
    };
    return {row(0), row(1), row(2)};
}

/// `inner` and then `outer`.
inline Rows compose(const Rows& outer, const Rows& inner) {
    const auto row = [&](const glm::vec4& mix) {
        return inner[0] * mix.x + inner[1] * mix.y + inner[2] * mix.z + glm::vec4(0, 0, 0, mix.w);
    };
    return {row(outer[0]), row(outer[1]), row(outer[2])};
}

/// As `vec4(point, 1) * rows`, written out so that it is always inlined.
inline glm::vec3 moved(const glm::vec3& point, const Rows& rows) {
    const auto along = [&](const glm::vec4& row) {
        return row.x * point.x + row.y * point.y + row.z * point.z + row.w;
    };
    return {along(rows[0]), along(rows[1]), along(rows[2])};
}

/// Around a box that has been moved. Arvo, "Transforming Axis-Aligned Bounding Boxes", 1990.
inline Bounds movedBox(const glm::vec4& center, const glm::vec3& half, const Rows& rows) {
    const auto extent = [&](int axis) { return glm::dot(glm::abs(glm::vec3(rows[axis])), half); };
    const glm::vec3 middle = moved(center, rows), reach(extent(0), extent(1), extent(2));
    return {middle - reach, middle + reach};
}

/// Whether a skin or morph targets change the part's shape.
inline bool bends(const Prefab::Part& part) {
    return part.skin >= 0 || part.morphNode >= 0;
}

/// For each node, the weights of the morph targets that it blends.
using NodeWeights = std::vector<std::vector<float>>;

/// Of any property but `Weights`.
glm::vec4 valueAt(const Channel& channel, float time);

/// Each sets whatever the clip animates to its value at `time`, as glTF 2.0's Appendix C has it.
void sampleClip(const Clip& clip, float time, std::span<NodePose> poses);
void sampleWeights(const Clip& clip, float time, NodeWeights& weights);

/// Moves `pose` a share of the way to `target`.
void blendTowards(NodePose& pose, const NodePose& target, float share);
void blendTowards(std::vector<float>& weights, const std::vector<float>& target, float share);

/// Where everything of one actor lies, in its prefab's space.
struct Posture {
    std::vector<Rows> nodes;
    std::vector<std::vector<Rows>> skins;  ///< For each skin, its joints.
    std::vector<Bounds> parts;             ///< Of those that bend only.
    NodeWeights weights;                   ///< Empty unless the rig morphs.
};

/// What is worked out once for a prefab, so that posing it never looks at a vertex.
class Rig {
public:
    Rig(const Prefab& prefab, const std::vector<Mesh>& meshes);

    bool morphs() const { return !morphBounds_.empty(); }

    /// Fills in all of the posture but its weights, which it reads.
    void pose(const Prefab& prefab, std::span<const NodePose> poses, Posture& posture) const;

private:
    // Around the vertices that a joint moves. A vertex is a weighted mean of places within such boxes.
    struct JointBox {
        int joint = 0;
        glm::vec4 center{0, 0, 0, 1};
        glm::vec3 half{0};
    };

    Bounds boundsOfPart(const Prefab::Part& part, std::span<const JointBox> boxes, const Posture& posture) const;

    std::vector<std::vector<Rows>> nodeFromMesh_;    // For each skin.
    std::vector<std::vector<JointBox>> jointBoxes_;  // For each part.
    std::map<int, MorphBounds> morphBounds_;         // By mesh.
};

/// The mesh's vertices as the vertex shader places them. Either list may be empty.
std::vector<glm::vec3> posedPositions(const Mesh& mesh, std::span<const float> weights, std::span<const Rows> joints);

/// Where its joints take one vertex from that position.
inline glm::vec3 skinnedPosition(const Mesh& mesh, std::size_t vertex, const glm::vec3& position,
                                 std::span<const Rows> joints) {
    glm::vec3 sum(0);
    for (int i = 0; i < 4; ++i) {
        if (const float weight = mesh.weights[vertex][i]; weight != 0)
            sum += moved(position, joints[mesh.joints[vertex][i]]) * weight;
    }
    return sum;
}

/// All of the mesh bent by its joints, which it then no longer has.
Mesh skinned(Mesh mesh, std::span<const Rows> joints);

}  // namespace sconce
