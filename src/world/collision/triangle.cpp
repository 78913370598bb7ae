#include "world/collision/triangle.hpp"

#include <algorithm>

// Ericson, "Real-Time Collision Detection", 2005, sections 5.1.9 and 5.1.10.

namespace sconce::world {
namespace {

float clampedRatio(float numerator, float denominator) {
    return denominator > 0 ? std::clamp(numerator / denominator, 0.0f, 1.0f) : 0;
}

NearestPoints nearestToEdge(const glm::vec3& from, const glm::vec3& way, const glm::vec3& start,
                            const glm::vec3& edge) {
    const glm::vec3 offset = start - from, across = glm::cross(way, edge);
    const glm::vec3 guess =
        from + way * clampedRatio(glm::dot(glm::cross(offset, edge), across), lengthSquared(across));
    const glm::vec3 onEdge = start + edge * clampedRatio(glm::dot(guess - start, edge), lengthSquared(edge));
    return {from + way * clampedRatio(glm::dot(onEdge - from, way), lengthSquared(way)), onEdge};
}

bool liesOver(const Triangle& triangle, const glm::vec3& area, const glm::vec3& point) {
    for (int i = 0; i < 3; ++i) {
        if (glm::dot(glm::cross(triangle[(i + 1) % 3] - triangle[i], point - triangle[i]), area) <= 0) return false;
    }
    return true;
}

}  // namespace

NearestPoints nearestPoints(const glm::vec3& from, const glm::vec3& to, const Triangle& triangle) {
    const glm::vec3 way = to - from;
    NearestPoints best;
    float least = std::numeric_limits<float>::infinity();
    const auto consider = [&](const NearestPoints& points) {
        const float distance = lengthSquared(points.onSegment - points.onTriangle);
        if (distance < least) best = points;
        least = std::min(least, distance);
    };

    const glm::vec3 area = glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
    const glm::vec3 normal = normalizeOr(area, glm::vec3(0));
    const float first = glm::dot(from - triangle[0], normal), last = glm::dot(to - triangle[0], normal);
    if (first * last < 0) {
        const glm::vec3 pierced = from + way * (first / (first - last));
        if (liesOver(triangle, area, pierced)) return {pierced, pierced};
    }
    if (liesOver(triangle, area, from)) consider({from, from - normal * first});
    if (liesOver(triangle, area, to)) consider({to, to - normal * last});
    for (int i = 0; i < 3; ++i) consider(nearestToEdge(from, way, triangle[i], triangle[(i + 1) % 3] - triangle[i]));
    return best;
}

}  // namespace sconce::world
