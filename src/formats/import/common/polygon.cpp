#include "formats/import/common/polygon.hpp"

#include <algorithm>
#include <cassert>

#include "assets/meshes/triangle.hpp"

namespace sconce {
namespace {

// Positive where the way from `a` through `b` to `c` turns left.
double turn(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// Drops the axis that is nearest to the normal, which is exact, and keeps the corners anticlockwise.
std::vector<glm::dvec2> flatten(std::span<const glm::vec3> corners) {
    const glm::vec3 normal = polygonNormal(corners);
    const glm::vec3 size = glm::abs(normal);
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const float mirror = normal[axis] < 0 ? -1 : 1;
    std::vector<glm::dvec2> points;
    points.reserve(corners.size());
    for (const glm::vec3& corner : corners)
        points.emplace_back(corner[(axis + 1) % 3] * mirror, corner[(axis + 2) % 3]);
    return points;
}

/// Meisters, "Polygons Have Ears", 1975: cuts off one corner at a time whose triangle holds no other corner.
class EarClipper {
public:
    explicit EarClipper(std::vector<glm::dvec2> points) : points_(std::move(points)), links_(points_.size()) {
        const auto count = static_cast<std::uint32_t>(points_.size());
        for (std::uint32_t i = 0; i < count; ++i) links_[i] = {(i + count - 1) % count, (i + 1) % count};
        for (std::uint32_t i = 0; i < count; ++i) {
            if (turnAt(i) <= 0) reflex_.push_back(i);
        }
    }

    void clip(std::vector<std::uint32_t>& triangles) {
        std::uint32_t corner = 1;
        bool stuck = false;  // A polygon that crosses itself or has no area runs out of ears, and is then cut anyhow.
        for (std::size_t left = points_.size(), tries = 0; left >= 3;) {
            const Link link = links_[corner];
            // Cutting an ear changes only its neighbours, so the others are tried again only as a last resort.
            const bool worthTrying = !link.failed || tries >= left;
            if (left == 3 || stuck || (worthTrying && isEar(corner))) {
                triangles.insert(triangles.end(), {link.previous, corner, link.next});
                links_[link.previous].next = link.next;
                links_[link.next].previous = link.previous;
                links_[link.previous].failed = links_[link.next].failed = false;
                std::erase_if(reflex_, [&](std::uint32_t other) { return other == corner || turnAt(other) > 0; });
                --left;
                tries = 0;
            } else {
                links_[corner].failed = true;
                stuck = ++tries > 2 * left;
            }
            corner = link.next;
        }
    }

private:
    struct Link {
        std::uint32_t previous;
        std::uint32_t next;
        bool failed = false;  ///< It was no ear when it was last tried.
    };

    double turnAt(std::uint32_t corner) const {
        return turn(points_[links_[corner].previous], points_[corner], points_[links_[corner].next]);
    }

    bool isEar(std::uint32_t corner) const {
        const glm::dvec2 a = points_[links_[corner].previous], b = points_[corner], c = points_[links_[corner].next];
        const double bend = turn(a, b, c);
        // A spike with no width, as is left of a bridge to a hole, goes first. A corner on a straight edge waits.
        if (bend <= 0) return bend == 0 && glm::dot(b - a, c - b) <= 0;
        return std::none_of(reflex_.begin(), reflex_.end(), [&](std::uint32_t other) {
            const glm::dvec2& p = points_[other];
            return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
        });
    }

    std::vector<glm::dvec2> points_;
    std::vector<Link> links_;
    std::vector<std::uint32_t> reflex_;  ///< The corners that are not convex. Only these can spoil an ear.
};

}  // namespace

glm::vec3 polygonNormal(std::span<const glm::vec3> corners) {
    glm::dvec3 sum(0);
    for (std::size_t i = 2; i < corners.size(); ++i) sum += areaVector(corners[0], corners[i - 1], corners[i]);
    return directionOf(sum);
}

void triangulate(std::span<const glm::vec3> corners, std::vector<std::uint32_t>& triangles) {
    assert(corners.size() >= 3);
    triangles.clear();
    if (corners.size() == 3) {
        triangles = {0, 1, 2};
    } else {
        EarClipper(flatten(corners)).clip(triangles);
    }
}

}  // namespace sconce
