#include "bake/unwrap/chart_checks.hpp"

#include <algorithm>

#include <glm/mat2x2.hpp>
#include <glm/matrix.hpp>

#include "assets/meshes/weld.hpp"
#include "bake/unwrap/flatten.hpp"

namespace sconce::baking {
namespace {

constexpr float kMostStretch = 1.35f;
constexpr float kStretchedShare = 0.03f;  // Of the area, since a few slivers always take up the slack.

struct Outline {
    glm::vec2 from;
    glm::vec2 to;

    float left() const { return std::min(from.x, to.x); }
    float right() const { return std::max(from.x, to.x); }

    bool separates(const Outline& other, float tolerance) const {
        const auto [low, high] = std::minmax({cross(to - from, other.from - from), cross(to - from, other.to - from)});
        return low < 0 && high > 0 && std::min(-low, high) > tolerance * glm::distance(from, to);
    }
};

}  // namespace

bool hasLittleStretch(const Geometry& geometry, const Region& region, std::span<const glm::vec2> uvs) {
    float area = 0;
    float stretchedArea = 0;
    for (Index i = 0; i < region.size(); ++i) {
        const std::array<glm::vec2, 3> shape = flatShape(geometry, geometry.faces[region.faces[i]]);
        const glm::mat2 mapped(uvs[3 * i + 1] - uvs[3 * i], uvs[3 * i + 2] - uvs[3 * i]);
        const glm::mat2 jacobian = mapped * glm::inverse(glm::mat2(shape[1], shape[2]));
        // The singular values are the sum and the difference of a matrix's turning and mirroring parts.
        const float turning = glm::length(glm::vec2(jacobian[0].x + jacobian[1].y, jacobian[0].y - jacobian[1].x)) / 2;
        const float mirroring =
            glm::length(glm::vec2(jacobian[0].x - jacobian[1].y, jacobian[0].y + jacobian[1].x)) / 2;
        const bool even = turning + mirroring < kMostStretch && turning - mirroring > 1 / kMostStretch;
        area += cross(shape[1], shape[2]);
        if (!even) stretchedArea += cross(shape[1], shape[2]);
    }
    return stretchedArea <= kStretchedShare * area;
}

bool overlapsItself(const Region& region, std::span<const glm::vec2> uvs, float tolerance) {
    std::vector<Outline> outline;
    for (Index edge = 0; edge < uvs.size(); ++edge) {
        if (region.opposites[edge] == kNone) outline.push_back({uvs[edge], uvs[nextCorner(edge)]});
    }
    for (Index first = 0; first < uvs.size(); first += 3) {
        const glm::vec2 a = uvs[first + 1] - uvs[first];
        const glm::vec2 b = uvs[first + 2] - uvs[first];
        if (!(cross(a, b) >= -tolerance * std::max(glm::length(a), glm::length(b)))) return true;
    }

    std::ranges::sort(outline, {}, &Outline::left);
    for (std::size_t i = 0; i < outline.size(); ++i) {
        for (std::size_t j = i + 1; j < outline.size() && outline[j].left() < outline[i].right(); ++j) {
            if (outline[i].separates(outline[j], tolerance) && outline[j].separates(outline[i], tolerance)) return true;
        }
    }
    return false;
}

}  // namespace sconce::baking
