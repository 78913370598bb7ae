#include "sconce/debug_lines.hpp"

#include "core/checks.hpp"
#include "core/math.hpp"

namespace sconce {

void DebugLines::line(const glm::vec3& from, const glm::vec3& to, const LineStyle& style) {
    if (isFinite(from) && isFinite(to)) lines_.push_back({from, to, style});
}

void DebugLines::box(const Bounds& box, const LineStyle& style) {
    const auto corner = [&](int i) { return glm::mix(box.min, box.max, glm::bvec3(i & 1, i & 2, i & 4)); };
    for (int from = 0; from < 8; ++from) {
        for (const int axis : {1, 2, 4}) {
            if ((from & axis) == 0) line(corner(from), corner(from | axis), style);
        }
    }
}

void DebugLines::circle(const glm::vec3& center, const glm::vec3& normal, float radius, const LineStyle& style) {
    constexpr int kSides = 32;
    const glm::mat3 axes = frameAround(normalizeOr(normal, {0, 1, 0}));
    const auto point = [&](int i) {
        const float angle = 2 * kPi * static_cast<float>(i) / kSides;
        return center + radius * (axes[0] * std::cos(angle) + axes[1] * std::sin(angle));
    };
    for (int i = 0; i < kSides; ++i) line(point(i), point(i + 1), style);
}

void DebugLines::capsule(const Capsule& capsule, const LineStyle& style) {
    const glm::mat3 axes = frameAround(normalizeOr(capsule.to - capsule.from, {0, 1, 0}));
    for (int axis = 0; axis < 3; ++axis) {
        circle(capsule.from, axes[axis], capsule.radius, style);
        if (capsule.to != capsule.from) circle(capsule.to, axes[axis], capsule.radius, style);
    }
    for (const glm::vec3& side : {axes[0], -axes[0], axes[1], -axes[1]})
        line(capsule.from + side * capsule.radius, capsule.to + side * capsule.radius, style);
}

void DebugLines::axes(const glm::mat4& worldFromObject, float length) {
    const glm::vec3 origin = worldFromObject[3];
    for (int axis = 0; axis < 3; ++axis) {
        line(origin, origin + length * normalizeOr(worldFromObject[axis], glm::vec3(0)),
             {.color = {glm::mat3(1)[axis], 1}, .onTop = true});
    }
}

}  // namespace sconce
