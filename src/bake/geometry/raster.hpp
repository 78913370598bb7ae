#pragma once

#include <algorithm>
#include <array>

#include "core/math.hpp"

namespace sconce::baking {

using Triangle = std::array<glm::vec2, 3>;

inline Triangle scaled(const Triangle& triangle, float factor) {
    return {triangle[0] * factor, triangle[1] * factor, triangle[2] * factor};
}

/// The least and greatest X of the part of a triangle between two heights. They cross where it has no such part.
inline std::pair<float, float> spanBetween(const Triangle& triangle, float top, float bottom) {
    float left = std::numeric_limits<float>::max();
    float right = -left;
    for (int k = 0; k < 3; ++k) {
        const glm::vec2& a = triangle[k];
        const glm::vec2& b = triangle[(k + 1) % 3];
        if (std::max(a.y, b.y) < top || std::min(a.y, b.y) > bottom) continue;
        for (const glm::vec2& end : {a, b}) {
            const float y = std::clamp(end.y, top, bottom);
            const float x = y == end.y ? end.x : glm::mix(a.x, b.x, (y - a.y) / (b.y - a.y));
            left = std::min(left, x);
            right = std::max(right, x);
        }
    }
    return {left, right};
}

/// Conservative rasterisation: calls `visit(y, first, last)` with each row's unit squares that come within `margin`
/// of the triangle, among those from `begin` up to `end`.
template <class Visitor>
void forEachRow(const Triangle& triangle, float margin, const glm::ivec2& begin, const glm::ivec2& end,
                const Visitor& visit) {
    const auto [top, bottom] = std::minmax({triangle[0].y, triangle[1].y, triangle[2].y});
    const auto below = [](float value) { return static_cast<int>(std::floor(value)); };
    for (int y = std::max(below(top - margin), begin.y); y <= std::min(below(bottom + margin), end.y - 1); ++y) {
        const auto [left, right] =
            spanBetween(triangle, static_cast<float>(y) - margin, static_cast<float>(y + 1) + margin);
        if (left > right) continue;
        const int first = std::max(below(left - margin), begin.x);
        const int last = std::min(below(right + margin), end.x - 1);
        if (first <= last) visit(y, first, last);
    }
}

}  // namespace sconce::baking
