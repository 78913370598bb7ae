#pragma once

#include <cmath>
#include <numbers>

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace sconce {

inline constexpr float kPi = std::numbers::pi_v<float>;

inline float square(float value) {
    return value * value;
}

template <class Vector>
float lengthSquared(const Vector& vector) {
    return glm::dot(vector, vector);
}

inline float maxComponent(const glm::vec3& vector) {
    return glm::max(vector.x, glm::max(vector.y, vector.z));
}

/// Twice the signed area of the triangle that `a` and `b` span.
inline float cross(const glm::vec2& a, const glm::vec2& b) {
    return a.x * b.y - a.y * b.x;
}

/// `vector` at unit length, or `fallback` where it has no direction.
inline glm::vec3 normalizeOr(const glm::vec3& vector, const glm::vec3& fallback) {
    const float length = glm::length(vector);
    return length > 0 && std::isfinite(length) ? vector / length : fallback;
}

/// A right-handed frame whose third column is the unit vector `z`.
/// Duff et al., "Building an Orthonormal Basis, Revisited", 2017.
inline glm::mat3 frameAround(const glm::vec3& z) {
    const float sign = std::copysign(1.0f, z.z);
    const float a = -1 / (sign + z.z);
    const float b = z.x * z.y * a;
    return {glm::vec3(1 + sign * z.x * z.x * a, sign * b, -sign * z.x), glm::vec3(b, sign + z.y * z.y * a, -z.y), z};
}

}  // namespace sconce
