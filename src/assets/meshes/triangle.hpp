#pragma once

#include <algorithm>

#include "core/math.hpp"

namespace sconce {

/// Along the front's normal, and twice as long as the area. In doubles, so that no scale overflows or vanishes.
inline glm::dvec3 areaVector(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c) {
    return glm::cross(b - a, c - a);
}

/// `vector` at unit length, or zero where it has no direction.
inline glm::vec3 directionOf(const glm::dvec3& vector) {
    const double length = glm::length(vector);
    return length > 0 ? vector / length : vector;
}

/// In radians. Weighting by it makes a mean at a vertex independent of how the faces around it are cut up.
/// Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal Facets", 1998.
inline float angleBetween(const glm::vec3& a, const glm::vec3& b) {
    return std::acos(std::clamp(glm::dot(directionOf(a), directionOf(b)), -1.0f, 1.0f));
}

}  // namespace sconce
