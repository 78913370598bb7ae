#include "assets/meshes/flat_faces.hpp"

#include <algorithm>
#include <array>

#include <glm/gtc/matrix_inverse.hpp>

#include "core/math.hpp"

namespace sconce {
namespace {

constexpr float kSameWayCosine = 0.999f;

struct Facet {
    std::array<glm::dvec3, 3> corners;
    FlatFace face;
};

// Those whose normals are their own. It adds the area of all of them to `area`.
std::vector<Facet> flatFacetsOf(const Mesh& mesh, const glm::dmat4& worldFromMesh, float& area) {
    const glm::mat3 normalMatrix = glm::inverseTranspose(glm::dmat3(worldFromMesh));
    const double winding = glm::determinant(glm::dmat3(worldFromMesh)) < 0 ? -1 : 1;
    std::vector<Facet> facets;
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        std::array<glm::dvec3, 3> corners;
        for (int k = 0; k < 3; ++k) corners[k] = worldFromMesh * glm::dvec4(mesh.positions[mesh.indices[first + k]], 1);
        const glm::vec3 spanned = glm::cross(corners[1] - corners[0], corners[2] - corners[0]) * (winding / 2);
        const FlatFace face{corners[0], normalizeOr(spanned, glm::vec3(0)), glm::length(spanned)};
        const auto agrees = [&](std::uint32_t vertex) {
            return glm::dot(normalizeOr(normalMatrix * mesh.normals[vertex], face.normal), face.normal) >
                   kSameWayCosine;
        };
        area += face.area;
        if (std::all_of(&mesh.indices[first], &mesh.indices[first] + 3, agrees)) facets.push_back({corners, face});
    }
    return facets;
}

// The face that the largest of them lies in.
FlatFace takeFace(std::vector<Facet>& facets) {
    const auto isSmaller = [](const Facet& a, const Facet& b) { return a.face.area < b.face.area; };
    FlatFace face = std::max_element(facets.begin(), facets.end(), isSmaller)->face;
    face.area = 0;
    std::erase_if(facets, [&](const Facet& facet) {
        const auto& [a, b, c] = facet.corners;
        if (glm::dot(facet.face.normal, face.normal) < kSameWayCosine || !face.holds(a) || !face.holds(b) ||
            !face.holds(c)) {
            return false;
        }
        face.area += facet.face.area;
        return true;
    });
    return face;
}

}  // namespace

std::vector<FlatFace> flatFacesOf(const Mesh& mesh, const glm::mat4& worldFromMesh) {
    constexpr std::size_t kMostFaces = 16;
    constexpr float kLeastOfMain = 0.1f;  // What is smaller beside the main face is a rim or a bevel.
    constexpr float kLeastOfAll = 0.7f;
    float rest = 0;
    std::vector<Facet> facets = flatFacetsOf(mesh, worldFromMesh, rest);
    const float whole = rest;
    std::vector<FlatFace> faces;
    while (!facets.empty() && faces.size() < kMostFaces) faces.push_back(takeFace(facets));

    const auto rank = [](const FlatFace& face) { return face.area * (face.isFloor() ? 2.0f : 1.0f); };
    std::stable_sort(faces.begin(), faces.end(), [&](const auto& a, const auto& b) { return rank(a) > rank(b); });
    const float least = faces.empty() ? 0 : kLeastOfMain * faces.front().area;
    std::erase_if(faces, [&](const FlatFace& face) { return face.area < least; });
    for (const FlatFace& face : faces) rest -= face.area;
    if (rest > (1 - kLeastOfAll) * whole) faces.clear();
    return faces;
}

}  // namespace sconce
