#include "render/draw_scene/mesh_pieces.hpp"

#include <algorithm>
#include <span>

namespace sconce::render {
namespace {

struct PlacedTriangle {
    glm::vec3 center;
    std::uint32_t firstIndex;
};

void appendPiece(const Mesh& mesh, std::span<PlacedTriangle> triangles, PiecedMesh& result) {
    // The mesh's own order is the one that suits the vertex cache.
    std::sort(triangles.begin(), triangles.end(),
              [](const auto& a, const auto& b) { return a.firstIndex < b.firstIndex; });
    MeshPiece piece{.range = {result.indices.size(), 3 * triangles.size()}};
    for (const PlacedTriangle& triangle : triangles) {
        for (const std::uint32_t index : std::span(&mesh.indices[triangle.firstIndex], 3)) {
            result.indices.push_back(index);
            piece.bounds.add(mesh.positions[index]);
        }
    }
    result.pieces.push_back(piece);
}

// Halves the triangles across their longest extent, until each part is small enough.
void split(const Mesh& mesh, std::span<PlacedTriangle> triangles, std::size_t maxTriangles, PiecedMesh& result) {
    if (triangles.size() <= maxTriangles) return appendPiece(mesh, triangles, result);

    Bounds centers;
    for (const PlacedTriangle& triangle : triangles) centers.add(triangle.center);
    const glm::vec3 size = centers.size();
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const std::size_t half = triangles.size() / 2;
    std::nth_element(triangles.begin(), triangles.begin() + static_cast<std::ptrdiff_t>(half), triangles.end(),
                     [axis](const auto& a, const auto& b) { return a.center[axis] < b.center[axis]; });
    split(mesh, triangles.first(half), maxTriangles, result);
    split(mesh, triangles.subspan(half), maxTriangles, result);
}

}  // namespace

PiecedMesh splitIntoPieces(const Mesh& mesh, std::size_t maxTriangles) {
    std::vector<PlacedTriangle> triangles;
    triangles.reserve(mesh.triangleCount());
    for (std::uint32_t first = 0; first < mesh.indices.size(); first += 3) {
        const auto corner = [&](int i) { return mesh.positions[mesh.indices[first + i]]; };
        triangles.push_back({(corner(0) + corner(1) + corner(2)) / 3.0f, first});
    }
    PiecedMesh result;
    result.indices.reserve(mesh.indices.size());
    if (!triangles.empty()) split(mesh, triangles, maxTriangles, result);
    return result;
}

}  // namespace sconce::render
