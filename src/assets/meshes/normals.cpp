#include "assets/meshes/triangle.hpp"
#include "assets/meshes/weld.hpp"
#include "sconce/mesh_tools.hpp"

namespace sconce {
namespace {

constexpr glm::vec3 kAnyNormal(0, 1, 0);

glm::vec3 normalOfTriangleAt(const Mesh& mesh, std::uint32_t corner) {
    const std::uint32_t* vertices = &mesh.indices[corner - corner % 3];
    return directionOf(
        areaVector(mesh.positions[vertices[0]], mesh.positions[vertices[1]], mesh.positions[vertices[2]]));
}

}  // namespace

void makeFlatNormals(Mesh& mesh) {
    std::vector<glm::vec3> normals;
    normals.reserve(mesh.indices.size());
    for (std::uint32_t corner = 0; corner < mesh.indices.size(); corner += 3) {
        normals.insert(normals.end(), 3, normalizeOr(normalOfTriangleAt(mesh, corner), kAnyNormal));
    }
    setFromCorners(mesh, &Mesh::normals, normals);
}

void makeSmoothNormals(Mesh& mesh) {
    const std::vector<std::uint32_t> welded = weldPositions(mesh.positions);
    const auto at = [&](std::uint32_t corner) { return mesh.positions[mesh.indices[corner]]; };
    std::vector<glm::vec3> sums(mesh.positions.size(), glm::vec3(0));
    for (std::uint32_t corner = 0; corner < mesh.indices.size(); ++corner) {
        const float angle = angleBetween(at(nextCorner(corner)) - at(corner), at(previousCorner(corner)) - at(corner));
        sums[welded[mesh.indices[corner]]] += normalOfTriangleAt(mesh, corner) * angle;
    }
    mesh.normals.clear();
    for (const std::uint32_t vertex : welded) mesh.normals.push_back(normalizeOr(sums[vertex], kAnyNormal));
}

}  // namespace sconce
