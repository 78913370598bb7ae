#include "render/meshes/blended_mesh.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "world/collision/triangle.hpp"

namespace sconce::render {
namespace {

// A sheet has at least one part in this many of its mesh's area. Each costs a draw call.
constexpr int kMostSheets = 16;

struct Face {
    world::Triangle corners;
    glm::vec3 area;  // Along the normal, and twice as long as the face is large.
    std::size_t firstIndex;
};

world::Triangle triangleAt(const std::uint32_t* indices, const std::vector<glm::vec3>& positions) {
    return {positions[indices[0]], positions[indices[1]], positions[indices[2]]};
}

glm::vec3 areaOf(const world::Triangle& triangle) {
    return glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
}

float totalAreaOf(std::span<const Face> faces) {
    return std::accumulate(faces.begin(), faces.end(), 0.0f,
                           [](float sum, const Face& face) { return sum + glm::length(face.area); });
}

glm::vec3 facingOf(std::span<const Face> faces) {
    glm::vec3 sum(0);
    for (const Face& face : faces) sum += glm::dot(sum, face.area) < 0 ? -face.area : face.area;
    constexpr float kFlatShare = 0.9f;
    return glm::length(sum) > kFlatShare * totalAreaOf(faces) ? glm::normalize(sum) : glm::vec3(0);
}

// Whether most faces have another with the same corners, that faces the other way.
bool haveBothSides(std::span<const Face> faces) {
    using Place = std::array<std::array<float, 3>, 3>;
    std::vector<std::pair<Place, const Face*>> places;
    for (const Face& face : faces) {
        Place& corners = places.emplace_back(Place(), &face).first;
        for (int i = 0; i < 3; ++i) corners[i] = {face.corners[i].x, face.corners[i].y, face.corners[i].z};
        std::sort(corners.begin(), corners.end());
    }
    std::sort(places.begin(), places.end());
    std::size_t paired = 0;
    for (std::size_t i = 1; i < places.size(); ++i) {
        if (places[i].first == places[i - 1].first && glm::dot(places[i].second->area, places[i - 1].second->area) < 0)
            paired += 2;
    }
    return 2 * paired > faces.size();
}

void addPiece(const Mesh& mesh, std::span<const Face> faces, BlendedMesh::Piece piece, const glm::mat3& axes,
              BlendedMesh& result) {
    piece.range = {result.indices.size(), 3 * faces.size()};
    Bounds turned;
    for (const Face& face : faces) {
        for (std::size_t i = 0; i < 3; ++i) {
            result.indices.push_back(mesh.indices[face.firstIndex + i]);
            piece.bounds.add(face.corners[i]);
            turned.add(face.corners[i] * axes);
        }
    }
    for (int i = 0; i < 8; ++i)
        piece.corners[i] = axes * glm::mix(turned.min, turned.max, glm::bvec3(i & 1, i & 2, i & 4));
    result.pieces.push_back(piece);
}

float distanceSquaredTo(const world::Triangle& triangle, const glm::vec3& point) {
    const glm::vec3 area = areaOf(triangle);
    float toEdges = std::numeric_limits<float>::infinity();
    bool over = true;
    for (int i = 0; i < 3; ++i) {
        const glm::vec3 edge = triangle[(i + 1) % 3] - triangle[i], offset = point - triangle[i];
        const float along = glm::dot(offset, edge);
        const float share = along > 0 ? std::min(along / lengthSquared(edge), 1.0f) : 0;
        toEdges = std::min(toEdges, lengthSquared(offset - edge * share));
        over = over && glm::dot(glm::cross(edge, offset), area) > 0;
    }
    return over ? square(glm::dot(point - triangle[0], normalizeOr(area, glm::vec3(0)))) : toEdges;
}

}  // namespace

BlendedMesh splitIntoSheets(const Mesh& mesh) {
    std::vector<Face> faces;
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        const world::Triangle corners = triangleAt(&mesh.indices[first], mesh.positions);
        faces.push_back({corners, areaOf(corners), first});
    }
    BlendedMesh result{.hasBothSides = haveBothSides(faces)};
    const glm::vec3 facing = facingOf(faces);
    const float leastArea = totalAreaOf(faces) / kMostSheets;
    const Bounds bounds = boundsOf(mesh);
    const float thickness = 2e-5f * glm::length(bounds.size()) + 1e-6f * glm::length(bounds.center());  // Rounding.

    // The largest faces are tried in turn, each with all that lie in its plane.
    std::vector<Face> curved;
    for (int trial = 0; trial < 2 * kMostSheets && !faces.empty(); ++trial) {
        const Face seed = *std::max_element(faces.begin(), faces.end(), [](const Face& a, const Face& b) {
            return lengthSquared(a.area) < lengthSquared(b.area);
        });
        const glm::vec3 normal = normalizeOr(seed.area, {0, 1, 0});
        const auto first = std::stable_partition(faces.begin(), faces.end(), [&](const Face& face) {
            return std::any_of(face.corners.begin(), face.corners.end(), [&](const glm::vec3& corner) {
                return std::abs(glm::dot(corner - seed.corners[0], normal)) > thickness;
            });
        });
        const std::span<const Face> sheet = std::span(faces).subspan(first - faces.begin());
        if (totalAreaOf(sheet) > leastArea) {
            addPiece(mesh, sheet, {.flat = true, .facing = normal}, frameAround(normal), result);
        } else {
            curved.insert(curved.end(), sheet.begin(), sheet.end());
        }
        faces.erase(first, faces.end());
    }
    curved.insert(curved.end(), faces.begin(), faces.end());
    const glm::mat3 axes = result.pieces.empty() ? glm::mat3(1) : frameAround(result.pieces[0].facing);
    if (!curved.empty()) addPiece(mesh, curved, {.facing = facing}, axes, result);
    return result;
}

float sortFarToNear(std::span<std::uint32_t> indices, const std::vector<glm::vec3>& positions, const glm::vec3& eye) {
    // Triangles that share their nearest point are told apart by their middles.
    constexpr float kShareOfMiddle = 1e-3f;
    std::vector<std::pair<float, std::array<std::uint32_t, 3>>> triangles;
    triangles.reserve(indices.size() / 3);
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        const world::Triangle triangle = triangleAt(&indices[i], positions);
        const float toMiddle = lengthSquared((triangle[0] + triangle[1] + triangle[2]) / 3.0f - eye);
        triangles.push_back({glm::mix(distanceSquaredTo(triangle, eye), toMiddle, kShareOfMiddle),
                             {indices[i], indices[i + 1], indices[i + 2]}});
    }
    std::sort(triangles.begin(), triangles.end(), std::greater<>());
    for (std::size_t i = 0; i < indices.size(); ++i) indices[i] = triangles[i / 3].second[i % 3];
    return std::sqrt(triangles.back().first);
}

}  // namespace sconce::render
