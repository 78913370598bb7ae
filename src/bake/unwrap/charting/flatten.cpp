// Liu et al., "A Local/Global Approach to Mesh Parameterization", 2008, started from an unfolding.
// Points and turns in the plane are complex numbers.

#include <algorithm>
#include <cassert>
#include <complex>

#include <Eigen/SparseCholesky>
#include <glm/mat2x2.hpp>
#include <glm/matrix.hpp>

#include "assets/meshes/weld.hpp"
#include "bake/unwrap/charting/region.hpp"

namespace sconce::baking {
namespace {

using Complex = std::complex<double>;

constexpr int kRelaxations = 3;
constexpr double kFlatEnough = 1e-3;  // A gap in the unfolding, relative to the edge beside it, that needs no solve.
constexpr double kTooCurved = -0.3;   // The cosine of 107 degrees: a tear that no solve closes with little stretch.

// Vertices are numbered breadth first, which serves a small solve better than the time to find a sparser order.
constexpr Index kFewFaces = 1000;
// A solve's time grows faster than its size, so a larger region is projected, and split if that stretches it.
constexpr Index kMostFacesToSolve = 50000;

Complex unit(const Complex& value) {
    const double length = std::sqrt(std::norm(value));
    return length > 0 ? value * (1 / length) : 1.0;
}

// The face laid flat, with its first corner at the origin and its second on +X.
std::array<glm::vec2, 3> flatShape(const Geometry& geometry, const Face& face) {
    const glm::dvec3 origin = geometry.corner(face, 0);
    const glm::dvec3 first = glm::dvec3(geometry.corner(face, 1)) - origin;
    const glm::dvec3 second = glm::dvec3(geometry.corner(face, 2)) - origin;
    const double length = glm::length(first);
    return {glm::vec2(0), glm::vec2(length, 0),
            glm::vec2(glm::dot(first, second) / length, glm::length(glm::cross(first, second)) / length)};
}

// Rolls the faces out edge to edge, breadth first. This is exact for planes, cones and cylinders, and tears the rest.
std::vector<Complex> unfold(const Geometry& geometry, const Region& region) {
    std::vector<Complex> corners;
    corners.reserve(region.opposites.size());
    for (const Index face : region.faces) {
        for (const glm::vec2& corner : flatShape(geometry, geometry.faces[face]))
            corners.emplace_back(corner.x, corner.y);
    }
    std::vector<bool> placed(region.size());
    std::vector<Index> queue{0};
    placed[0] = true;
    for (std::size_t i = 0; i < queue.size(); ++i) {
        for (Index edge = 3 * queue[i]; edge < 3 * queue[i] + 3; ++edge) {
            const Index opposite = region.opposites[edge];
            if (opposite == kNone || placed[opposite / 3]) continue;
            const Complex pivot = corners[nextCorner(opposite)];
            const Complex turn =
                unit((corners[nextCorner(edge)] - corners[edge]) * std::conj(corners[opposite] - pivot));
            for (Index k = 0; k < 3; ++k) {
                Complex& corner = corners[opposite / 3 * 3 + k];
                corner = corners[edge] + (corner - pivot) * turn;
            }
            placed[opposite / 3] = true;
            queue.push_back(opposite / 3);
        }
    }
    return corners;
}

enum class Tearing { None, Some, Severe };

Tearing tearingOf(const Region& region, const std::vector<Complex>& corners) {
    Tearing tearing = Tearing::None;
    for (Index edge = 0; edge < corners.size(); ++edge) {
        const Index opposite = region.opposites[edge];
        if (opposite == kNone) continue;
        const Complex along = corners[nextCorner(edge)] - corners[edge];
        const Complex start = corners[nextCorner(opposite)];
        if (unit(along * std::conj(corners[opposite] - start)).real() < kTooCurved) return Tearing::Severe;
        if (std::norm(start - corners[edge]) > kFlatEnough * kFlatEnough * std::norm(along)) tearing = Tearing::Some;
    }
    return tearing;
}

// Numbers the corners so that those which meet across joined edges share a vertex.
std::vector<int> numberVertices(const Region& region) {
    UnionFind sets(region.opposites.size());
    for (Index edge = 0; edge < region.opposites.size(); ++edge) {
        if (region.opposites[edge] != kNone) sets.join(edge, nextCorner(region.opposites[edge]));
    }
    std::vector<int> vertices(region.opposites.size());
    int count = 0;
    for (Index corner = 0; corner < vertices.size(); ++corner) {
        vertices[corner] = sets.find(corner) == corner ? count++ : vertices[sets.find(corner)];
    }
    return vertices;
}

// Cotangent weights, bounded so that slivers neither fold nor spoil the solve.
std::vector<double> edgeWeights(const std::vector<Complex>& corners) {
    std::vector<double> weights;
    weights.reserve(corners.size());
    for (Index edge = 0; edge < corners.size(); ++edge) {
        const Complex apex = corners[previousCorner(edge)];
        const Complex angle = (corners[nextCorner(edge)] - apex) * std::conj(corners[edge] - apex);
        weights.push_back(angle.imag() > 0 ? std::clamp(angle.real() / angle.imag(), 0.01, 1e3) : 1.0);
    }
    return weights;
}

template <class Ordering>
std::vector<Complex> closeTears(const std::vector<Complex>& rigid, const std::vector<int>& vertices) {
    const std::vector<double> weights = edgeWeights(rigid);
    const int count = *std::ranges::max_element(vertices) + 1;
    std::vector<Eigen::Triplet<double>> entries;
    entries.reserve(rigid.size() + count);
    Eigen::VectorXd diagonal = Eigen::VectorXd::Unit(count, 0);  // Pins the first vertex to the origin.
    for (Index edge = 0; edge < rigid.size(); ++edge) {
        const auto [low, high] = std::minmax(vertices[edge], vertices[nextCorner(edge)]);
        entries.emplace_back(low, high, -weights[edge]);
        diagonal[low] += weights[edge];
        diagonal[high] += weights[edge];
    }
    for (int i = 0; i < count; ++i) entries.emplace_back(i, i, diagonal[i]);
    Eigen::SparseMatrix<double> laplacian(count, count);
    laplacian.setFromTriplets(entries.begin(), entries.end());
    const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>, Eigen::Upper, Ordering> solver(laplacian);
    if (solver.info() != Eigen::Success) return {};

    std::vector<Complex> corners = rigid;
    for (int round = 0; round < kRelaxations; ++round) {
        Eigen::MatrixX2d pull = Eigen::MatrixX2d::Zero(count, 2);
        const auto along = [](const std::vector<Complex>& points, Index edge) {
            return points[nextCorner(edge)] - points[edge];
        };
        for (Index first = 0; first < rigid.size(); first += 3) {
            Complex turn = 0;
            for (Index edge = first; edge < first + 3; ++edge)
                turn += weights[edge] * along(corners, edge) * std::conj(along(rigid, edge));
            turn = unit(turn);
            for (Index edge = first; edge < first + 3; ++edge) {
                const Complex wanted = weights[edge] * turn * along(rigid, edge);
                pull.row(vertices[nextCorner(edge)]) += Eigen::RowVector2d(wanted.real(), wanted.imag());
                pull.row(vertices[edge]) -= Eigen::RowVector2d(wanted.real(), wanted.imag());
            }
        }
        const Eigen::MatrixX2d solved = solver.solve(pull);
        for (Index corner = 0; corner < corners.size(); ++corner)
            corners[corner] = {solved(vertices[corner], 0), solved(vertices[corner], 1)};
    }
    return corners;
}

std::vector<glm::vec2> projected(const Geometry& geometry, const Region& region) {
    glm::dvec3 facing(0);
    for (const Index face : region.faces) facing += geometry.areaVector(geometry.faces[face]);
    const glm::mat3 frame = frameAround(normalizeOr(facing, {0, 1, 0}));
    const glm::vec3 origin = geometry.corner(geometry.faces[region.faces[0]], 0);
    std::vector<glm::vec2> uvs;
    for (const Index face : region.faces) {
        for (int k = 0; k < 3; ++k) uvs.emplace_back((geometry.corner(geometry.faces[face], k) - origin) * frame);
    }
    return uvs;
}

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

std::vector<glm::vec2> flatten(const Geometry& geometry, const Region& region) {
    assert(region.size() > 0 && region.opposites.size() == 3 * region.faces.size());
    std::vector<Complex> corners = unfold(geometry, region);
    const Tearing tearing = tearingOf(region, corners);
    if (tearing == Tearing::Severe) return {};
    const std::vector<int> vertices = numberVertices(region);
    if (tearing == Tearing::Some) {
        if (region.size() > kMostFacesToSolve) return projected(geometry, region);
        corners = region.size() < kFewFaces ? closeTears<Eigen::NaturalOrdering<int>>(corners, vertices)
                                            : closeTears<Eigen::AMDOrdering<int>>(corners, vertices);
    }

    // A vertex takes the place of its first corner, so that its faces agree to the last bit.
    std::vector<glm::vec2> places;
    std::vector<glm::vec2> uvs;
    for (Index corner = 0; corner < corners.size(); ++corner) {
        if (vertices[corner] == std::ssize(places)) places.emplace_back(corners[corner].real(), corners[corner].imag());
        uvs.push_back(places[vertices[corner]]);
    }
    return uvs;
}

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
