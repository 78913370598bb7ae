#include "bake/visibility/occluders.hpp"

#include <span>

#include "assets/meshes/draw_plan.hpp"
#include "assets/meshes/triangle.hpp"
#include "assets/meshes/weld.hpp"

namespace sconce::baking {
namespace {

// In square metres. A wall needs its narrow faces too, such as a doorway's, or the next room shows through them.
constexpr double kLeastPiece = 0.002, kLeastWall = 0.02, kLeastFacet = 0.1, kLeastLoneTriangle = 0.25;

using Outline = std::vector<glm::dvec2>;

struct Edge {
    glm::dvec2 from, to;  // The wall is on its left.

    double length() const { return glm::distance(from, to); }
};

double areaOf(const Outline& outline) {
    double twice = 0;
    for (std::size_t i = 2; i < outline.size(); ++i) {
        const glm::dvec2 a = outline[i - 1] - outline[0], b = outline[i] - outline[0];
        twice += a.x * b.y - a.y * b.x;
    }
    return twice / 2;
}

// A line that takes what is within `slack` to be on it.
struct Cut {
    Edge along;
    double slack;
    glm::dvec2 way = glm::normalize(along.to - along.from);

    double heightOf(const glm::dvec2& point) const {
        const double height = way.x * (point.y - along.from.y) - way.y * (point.x - along.from.x);
        return std::abs(height) > slack ? height : 0;
    }
    bool holds(const Edge& edge) const { return heightOf(edge.from) == 0 && heightOf(edge.to) == 0; }

    Outline partOf(const Outline& outline, double side) const {
        Outline part;
        for (std::size_t i = 0; i < outline.size(); ++i) {
            const glm::dvec2& next = outline[(i + 1) % outline.size()];
            const double a = side * heightOf(outline[i]), b = side * heightOf(next);
            if (a >= 0) part.push_back(outline[i]);
            if (a * b < 0) part.push_back(glm::mix(outline[i], next, a / (a - b)));
        }
        return part;
    }

    std::vector<Edge> partOf(const std::vector<Edge>& edges, double side) const {
        std::vector<Edge> part;
        for (Edge edge : edges) {
            const double a = side * heightOf(edge.from), b = side * heightOf(edge.to);
            if (a * b < 0) (a < 0 ? edge.from : edge.to) = glm::mix(edge.from, edge.to, a / (a - b));
            if (a > 0 || b > 0) part.push_back(edge);
        }
        return part;
    }
};

// Along the longest edge, and through the far ends of those in line with it, so that rounding does not tilt it.
Cut cutAmong(const std::vector<Edge>& edges, double slack) {
    const Cut rough{*std::ranges::max_element(edges, {}, &Edge::length), slack};
    Edge whole = rough.along;
    for (const Edge& edge : edges) {
        if (!rough.holds(edge)) continue;
        for (const glm::dvec2& end : {edge.from, edge.to}) {
            if (glm::dot(end - whole.from, rough.way) < 0) whole.from = end;
            if (glm::dot(end - whole.to, rough.way) > 0) whole.to = end;
        }
    }
    const Cut fitted{whole, slack};
    return fitted.holds(rough.along) ? fitted : rough;
}

// The solid leaves of a partition by the edges' own lines. No edge crosses a leaf, so one that has an edge's left side
// is all wall. Thibault and Naylor, "Set Operations on Polyhedra Using Binary Space Partitioning Trees", 1987.
std::vector<Outline> convexPieces(std::vector<Edge> border, double slack, double leastArea) {
    struct Cell {
        Outline outline;
        std::vector<Edge> edges;
    };
    glm::dvec2 least = border[0].from, most = least;
    for (const Edge& edge : border) least = glm::min(least, edge.from), most = glm::max(most, edge.from);
    std::vector<Cell> open;
    open.push_back({{least, {most.x, least.y}, most, {least.x, most.y}}, std::move(border)});

    constexpr std::size_t kMostWork = 20'000'000;  // A border as fine as lace gets only some of its pieces.
    std::vector<Outline> pieces;
    for (std::size_t work = 0; !open.empty() && work < kMostWork;) {
        const Cell cell = std::move(open.back());
        open.pop_back();
        work += cell.edges.size();
        const Cut cut = cutAmong(cell.edges, slack);
        for (const double side : {1.0, -1.0}) {
            Cell part{cut.partOf(cell.outline, side), cut.partOf(cell.edges, side)};
            const auto fills = [&](const Edge& edge) {
                return cut.holds(edge) && side * glm::dot(edge.to - edge.from, cut.way) > 2 * slack;
            };
            if (areaOf(part.outline) < leastArea) continue;
            if (!part.edges.empty()) {
                open.push_back(std::move(part));
            } else if (std::ranges::any_of(cell.edges, fills)) {
                pieces.push_back(std::move(part.outline));
            }
        }
    }
    return pieces;
}

class WallFinder {
public:
    WallFinder(const Mesh& mesh, float metres)
        : mesh_(mesh), squareMetres_(square(metres)), welded_(weldPositions(mesh.positions)) {
        const Bounds bounds = boundsOf(mesh);
        constexpr double kRounding = 1e-6;  // About ten steps of a float.
        slack_ = kRounding * maxComponent(glm::max(-bounds.min, bounds.max));

        firstUser_.resize(mesh.positions.size() + 1);
        for (const std::uint32_t vertex : mesh.indices) ++firstUser_[welded_[vertex]];
        std::partial_sum(firstUser_.begin(), firstUser_.end(), firstUser_.begin());
        users_.resize(mesh.indices.size());
        for (std::uint32_t i = 0; i < users_.size(); ++i) users_[--firstUser_[welded_[mesh.indices[i]]]] = i / 3;
        for (std::uint32_t i = 0; i < mesh.triangleCount(); ++i)
            spans_.push_back(areaVector(corner(i, 0), corner(i, 1), corner(i, 2)));
        taken_.resize(spans_.size());
    }

    std::vector<Wall> walls() {
        std::vector<std::pair<float, std::uint32_t>> seeds;  // The largest has the truest plane.
        for (std::uint32_t i = 0; i < spans_.size(); ++i) seeds.emplace_back(-glm::length(spans_[i]), i);
        std::ranges::sort(seeds);
        std::vector<Wall> walls;
        for (const auto& [size, seed] : seeds) {
            if (taken_[seed] || size == 0) continue;
            Wall wall{trianglesAround(seed)};
            addPieces(wall);
            if (!wall.pieces.empty()) walls.push_back(std::move(wall));
        }
        return walls;
    }

private:
    std::uint32_t vertexAt(std::uint32_t triangle, int k) const { return mesh_.indices[3 * triangle + k % 3]; }
    glm::dvec3 corner(std::uint32_t triangle, int k) const { return mesh_.positions[vertexAt(triangle, k)]; }

    std::vector<std::uint32_t> trianglesAround(std::uint32_t seed) {
        const glm::dvec3 normal = glm::normalize(spans_[seed]), point = corner(seed, 0);
        const auto liesFlat = [&](std::uint32_t triangle) {
            const auto height = [&](int k) { return std::abs(glm::dot(corner(triangle, k) - point, normal)); };
            return glm::dot(spans_[triangle], normal) > 0 && std::max({height(0), height(1), height(2)}) <= slack_;
        };
        constexpr std::uint32_t kMostUsers = 64;  // The triangles of a fan are also joined at its rim.
        std::vector<std::uint32_t> found{seed};
        taken_[seed] = true;
        for (std::size_t next = 0; next < 3 * found.size(); ++next) {
            const std::uint32_t place = welded_[vertexAt(found[next / 3], static_cast<int>(next % 3))];
            const std::uint32_t count = std::min(firstUser_[place + 1] - firstUser_[place], kMostUsers);
            for (const std::uint32_t other : std::span(users_).subspan(firstUser_[place], count)) {
                if (taken_[other] || !liesFlat(other)) continue;
                taken_[other] = true;
                found.push_back(other);
            }
        }
        return found;
    }

    // The edges that no other runs back along, as pairs of places.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> borderOf(const Wall& wall) const {
        std::vector<std::pair<std::uint32_t, std::uint32_t>> forth, back, border;
        for (const std::uint32_t triangle : wall.triangles) {
            for (int k = 0; k < 3; ++k) {
                forth.emplace_back(welded_[vertexAt(triangle, k)], welded_[vertexAt(triangle, k + 1)]);
                back.emplace_back(forth.back().second, forth.back().first);
            }
        }
        std::ranges::sort(forth);
        std::ranges::sort(back);
        std::ranges::set_difference(forth, back, std::back_inserter(border));
        return border;
    }

    void addPieces(Wall& wall) const {
        glm::dvec3 span(0);
        for (const std::uint32_t triangle : wall.triangles) span += spans_[triangle];
        const double area = glm::length(span) / 2 * squareMetres_;
        const bool lone = wall.triangles.size() == 1;
        if (area < (lone ? kLeastLoneTriangle : kLeastWall)) return;

        const glm::dvec3 normal = glm::normalize(span), origin = corner(wall.triangles[0], 0);
        constexpr float kSameWay = 0.999f;
        for (const std::uint32_t triangle : wall.triangles) {
            for (int k = 0; k < 3; ++k)
                wall.flatShaded &= glm::dot(mesh_.normals[vertexAt(triangle, k)], glm::vec3(normal)) > kSameWay;
        }
        if (!wall.flatShaded && (lone || area < kLeastFacet)) return;

        const glm::dvec3 right = glm::normalize(glm::cross(glm::dvec3(frameAround(normal)[1]), normal));
        const glm::dmat2x3 axes(right, glm::cross(normal, right));
        const auto flat = [&](std::uint32_t vertex) { return (glm::dvec3(mesh_.positions[vertex]) - origin) * axes; };
        std::vector<Edge> border;
        for (const auto& [from, to] : borderOf(wall)) {
            if (flat(from) != flat(to)) border.push_back({flat(from), flat(to)});
        }
        if (border.empty()) return;
        for (const Outline& piece : convexPieces(std::move(border), slack_, kLeastPiece / squareMetres_)) {
            // One with too many corners becomes a fan.
            for (std::size_t first = 1; first + 1 < piece.size(); first += DrawPlan::Occluder::kMostCorners - 2) {
                std::vector<glm::vec3>& corners = wall.pieces.emplace_back(1, origin + axes * piece[0]);
                for (std::size_t i = first; i < piece.size() && corners.size() < DrawPlan::Occluder::kMostCorners; ++i)
                    corners.emplace_back(origin + axes * piece[i]);
            }
        }
    }

    const Mesh& mesh_;
    double squareMetres_;
    double slack_ = 0;
    std::vector<std::uint32_t> welded_;
    std::vector<std::uint32_t> users_, firstUser_;  // The triangles at each place.
    std::vector<glm::dvec3> spans_;                 // Each triangle's `areaVector`.
    std::vector<bool> taken_;
};

}  // namespace

std::vector<Wall> wallsOf(const Mesh& mesh, float metres) {
    return WallFinder(mesh, metres).walls();
}

}  // namespace sconce::baking
