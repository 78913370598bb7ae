#pragma once

#include <cmath>

#include "core/math.hpp"

// Closed forms for what an even glow of radiance 1 gives a surface, as irradiance / pi.

namespace sconce::test {

/// A rectangle parallel to the surface, between two corners that are measured from the point straight above.
inline float lightUnderRectangle(const glm::dvec2& min, const glm::dvec2& max, double height) {
    const auto toCorner = [height](double x, double z) {
        const double a = std::hypot(x, height), b = std::hypot(z, height);
        return (x / a * std::atan(z / a) + z / b * std::atan(x / b)) / (2 * std::numbers::pi);
    };
    return static_cast<float>(toCorner(max.x, max.y) - toCorner(min.x, max.y) - toCorner(max.x, min.y) +
                              toCorner(min.x, min.y));
}

/// A rectangle at right angles to the surface, `distance` away. It stands on the surface, and is centred sideways.
inline float lightBeforeRectangle(float width, float height, float distance) {
    const float slant = std::hypot(distance, height);
    return (std::atan(width / 2 / distance) - distance / slant * std::atan(width / 2 / slant)) / kPi;
}

/// A disc parallel to the surface, whose axis is `offset` away.
inline float lightUnderDisc(float radius, float height, float offset) {
    const float sum = square(height) + square(offset) + square(radius);
    return (1 - (sum - 2 * square(radius)) / std::sqrt(square(sum) - square(2 * radius * offset))) / 2;
}

}  // namespace sconce::test
