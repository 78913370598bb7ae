#include "sconce/mesh.hpp"

#include <utility>

#include <glm/matrix.hpp>

#include "core/math.hpp"

namespace sconce {
namespace {

// Reverses the winding, and the tangents' handedness so that a normal map's green keeps its way.
void reverseOrientation(Mesh& mesh) {
    for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3) std::swap(mesh.indices[i + 1], mesh.indices[i + 2]);
    for (glm::vec4& tangent : mesh.tangents) tangent.w = -tangent.w;
}

}  // namespace

Bounds boundsOf(const Mesh& mesh) {
    Bounds bounds;
    for (const std::uint32_t index : mesh.indices) bounds.add(mesh.positions[index]);
    return bounds;
}

Mesh transformed(Mesh mesh, const glm::dmat4& transform) {
    const glm::dmat3 linear(transform);
    const bool mirrors = glm::determinant(linear) < 0;
    // The cofactors are the inverse transpose up to scale, and also exist where a scale is zero.
    const glm::dmat3 cofactors(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                               glm::cross(linear[0], linear[1]));
    const glm::mat3 normalMatrix(mirrors ? -cofactors : cofactors);

    for (glm::vec3& position : mesh.positions) position = transform * glm::dvec4(position, 1);
    for (glm::vec3& normal : mesh.normals) normal = normalizeOr(normalMatrix * normal, normal);
    for (glm::vec4& tangent : mesh.tangents) {
        tangent = glm::vec4(normalizeOr(linear * glm::dvec3(tangent), tangent), tangent.w);
    }
    if (mirrors) reverseOrientation(mesh);
    return mesh;
}

void flipFaces(Mesh& mesh) {
    reverseOrientation(mesh);
    for (glm::vec3& normal : mesh.normals) normal = -normal;
}

void append(Mesh& mesh, const Mesh& part) {
    const auto firstVertex = static_cast<std::uint32_t>(mesh.positions.size());
    forEachAttribute([](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); }, mesh, part);
    for (const std::uint32_t index : part.indices) mesh.indices.push_back(firstVertex + index);
}

}  // namespace sconce
