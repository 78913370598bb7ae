#pragma once

#include <array>
#include <optional>

#include "core/math.hpp"
#include "sconce/bounds.hpp"

namespace sconce::world {

using Triangle = std::array<glm::vec3, 3>;

inline Bounds boundsAround(const Triangle& triangle) {
    Bounds bounds;
    for (const glm::vec3& corner : triangle) bounds.add(corner);
    return bounds;
}

inline bool overlap(const Bounds& a, const Bounds& b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y && a.min.z <= b.max.z &&
           b.min.z <= a.max.z;
}

inline Bounds grown(const Bounds& bounds, float margin) {
    return {bounds.min - margin, bounds.max + margin};
}

/// The unit normal on the side that `way` comes from.
inline glm::vec3 normalAgainst(const Triangle& triangle, const glm::vec3& way) {
    const glm::vec3 normal = normalizeOr(glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]), {0, 1, 0});
    return glm::dot(normal, way) > 0 ? -normal : normal;
}

/// The t from 0 to `limit` at which `from + t * way` lies in the triangle.
/// Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997.
inline std::optional<float> crossing(const Triangle& triangle, const glm::vec3& from, const glm::vec3& way,
                                     float limit) {
    constexpr float kOverlap = 1e-5f;  // So that nothing slips between two triangles.
    const glm::vec3 first = triangle[1] - triangle[0], second = triangle[2] - triangle[0];
    const glm::vec3 p = glm::cross(way, second), offset = from - triangle[0];
    const float scale = 1 / glm::dot(first, p), u = glm::dot(offset, p) * scale;
    if (!(u >= -kOverlap && u <= 1 + kOverlap)) return std::nullopt;
    const glm::vec3 q = glm::cross(offset, first);
    const float v = glm::dot(way, q) * scale, t = glm::dot(second, q) * scale;
    return v >= -kOverlap && u + v <= 1 + kOverlap && t >= 0 && t <= limit ? std::optional(t) : std::nullopt;
}

/// One over each component, kept finite so that a slab test never meets zero times infinity.
inline glm::vec3 reciprocalOf(const glm::vec3& way) {
    return glm::clamp(1.0f / way, -1e30f, 1e30f);
}

/// The t at which `from + t * way` enters a box, given the `reciprocalOf` that way. It is infinite if it never does.
inline float entryInto(const Bounds& box, const glm::vec3& from, const glm::vec3& rate) {
    const glm::vec3 first = (box.min - from) * rate, second = (box.max - from) * rate;
    const float enter = glm::max(maxComponent(glm::min(first, second)), 0.0f);
    return enter <= -maxComponent(-glm::max(first, second)) ? enter : std::numeric_limits<float>::infinity();
}

struct NearestPoints {
    glm::vec3 onSegment{0};
    glm::vec3 onTriangle{0};
};

/// The triangle may have collapsed to a segment or a point.
NearestPoints nearestPoints(const glm::vec3& from, const glm::vec3& to, const Triangle& triangle);

}  // namespace sconce::world
