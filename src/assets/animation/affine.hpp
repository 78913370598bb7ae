#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x4.hpp>

#include "sconce/actor.hpp"
#include "sconce/bounds.hpp"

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

}  // namespace sconce
