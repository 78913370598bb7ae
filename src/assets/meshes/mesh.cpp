#include "sconce/mesh.hpp"

#include <utility>

#include <glm/matrix.hpp>

#include "assets/meshes/draw_plan.hpp"
#include "assets/meshes/triangle.hpp"
#include "assets/meshes/weld.hpp"
#include "core/math.hpp"
#include "sconce/mesh_tools.hpp"

namespace sconce {
namespace {

// Reverses the winding, and the tangents' handedness so that a normal map's green keeps its way.
void reverseOrientation(Mesh& mesh) {
    for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3) std::swap(mesh.indices[i + 1], mesh.indices[i + 2]);
    for (glm::vec4& tangent : mesh.tangents) tangent.w = -tangent.w;
}

constexpr glm::vec3 kAnyNormal(0, 1, 0);

glm::vec3 normalOfTriangleAt(const Mesh& mesh, std::uint32_t corner) {
    const std::uint32_t* vertices = &mesh.indices[corner - corner % 3];
    return directionOf(
        areaVector(mesh.positions[vertices[0]], mesh.positions[vertices[1]], mesh.positions[vertices[2]]));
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
    const DrawPlan* const plan = planOf(mesh);

    for (MorphTarget& target : mesh.targets) {
        for (glm::vec3& offset : target.positions) offset = linear * glm::dvec3(offset);
        for (std::size_t i = 0; i < target.normals.size(); ++i) {  // Each stays in proportion to its normal.
            const float stretch = glm::length(normalMatrix * mesh.normals[i]);
            if (stretch > 0) target.normals[i] = normalMatrix * target.normals[i] / stretch;
        }
    }
    for (glm::vec3& position : mesh.positions) position = transform * glm::dvec4(position, 1);
    for (glm::vec3& normal : mesh.normals) normal = normalizeOr(normalMatrix * normal, normal);
    for (glm::vec4& tangent : mesh.tangents) {
        tangent = glm::vec4(normalizeOr(linear * glm::dvec3(tangent), tangent), tangent.w);
    }
    if (mirrors) reverseOrientation(mesh);
    if (plan != nullptr) setPlan(mesh, transformed(*plan, transform));
    return mesh;
}

void reverseNormals(Mesh& mesh) {
    for (glm::vec3& normal : mesh.normals) normal = -normal;
    for (MorphTarget& target : mesh.targets) {
        for (glm::vec3& offset : target.normals) offset = -offset;
    }
}

void flipFaces(Mesh& mesh) {
    reverseOrientation(mesh);
    reverseNormals(mesh);
}

void append(Mesh& mesh, const Mesh& part) {
    const auto firstVertex = static_cast<std::uint32_t>(mesh.positions.size());
    for (std::size_t i = mesh.targets.size(); firstVertex == 0 && i < part.targets.size(); ++i)
        mesh.targets.push_back({part.targets[i].name});
    forEachAttribute([](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); }, mesh, part);
    for (const std::uint32_t index : part.indices) mesh.indices.push_back(firstVertex + index);
}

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

void repairFrames(Mesh& mesh) {
    if (mesh.normals.empty()) {
        mesh.tangents.clear();
        makeFlatNormals(mesh);
    }
    Mesh smooth;
    for (std::size_t i = 0; i < mesh.normals.size(); ++i) {
        glm::vec3& normal = mesh.normals[i];
        normal = normalizeOr(normal, glm::vec3(0));
        if (normal == glm::vec3(0)) {
            if (smooth.normals.empty()) makeSmoothNormals(smooth = mesh);
            normal = smooth.normals[i];
        }
        if (mesh.tangents.empty()) continue;
        glm::vec4& tangent = mesh.tangents[i];
        tangent = glm::vec4(normalizeOr(tangent, frameAround(normal)[0]), tangent.w < 0 ? -1 : 1);
    }
}

void selectVertices(Mesh& mesh, const std::vector<std::uint32_t>& vertices) {
    const auto select = [&](auto& values) {
        std::remove_reference_t<decltype(values)> kept(values.empty() ? 0 : vertices.size());
        for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = values[vertices[i]];
        values = std::move(kept);
    };
    forEachAttribute(select, mesh);
}

}  // namespace sconce
