#pragma once

#include <cmath>

#include <glm/vec3.hpp>

namespace sconce {

/// One of `count` directions on a Fibonacci spiral, which covers the sphere evenly.
inline glm::vec3 spiralDirection(int index, int count) {
    constexpr float kGoldenAngle = 2.3999632f;
    const float step = static_cast<float>(index) + 0.5f;
    const float y = 1 - 2 * step / static_cast<float>(count), radius = std::sqrt(1 - y * y);
    return {radius * std::cos(kGoldenAngle * step), y, radius * std::sin(kGoldenAngle * step)};
}

}  // namespace sconce
