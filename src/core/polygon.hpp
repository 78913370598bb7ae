#pragma once

#include <vector>

#include <glm/common.hpp>

namespace sconce {

/// The part of a convex polygon where `height` is not negative. Sutherland and Hodgman, 1974.
template <class Point, class Height>
std::vector<Point> clipPolygon(const std::vector<Point>& polygon, const Height& height) {
    std::vector<Point> kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Point& next = polygon[(i + 1) % polygon.size()];
        const float a = height(polygon[i]), b = height(next);
        if (a >= 0) kept.push_back(polygon[i]);
        if ((a < 0 && b > 0) || (a > 0 && b < 0)) kept.push_back(glm::mix(polygon[i], next, a / (a - b)));
    }
    return kept;
}

}  // namespace sconce
