// Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008. Normal maps are baked against these frames, so any
// other weighting or grouping shows as dents.

#include <cassert>

#include "assets/meshes/triangle.hpp"
#include "assets/meshes/weld.hpp"
#include "sconce/mesh_tools.hpp"

namespace sconce {
namespace {

struct FaceTangent {
    glm::vec3 direction{0};  ///< The way that U grows.
    int handedness = 0;      ///< -1 where the image is mirrored, and 0 where the triangle or its UVs have no area.
};

FaceTangent faceTangent(const Mesh& mesh, const std::vector<glm::vec2>& uvs, std::size_t triangle) {
    const std::uint32_t a = mesh.indices[3 * triangle], b = mesh.indices[3 * triangle + 1],
                        c = mesh.indices[3 * triangle + 2];
    const glm::dvec3 toB = mesh.positions[b] - mesh.positions[a], toC = mesh.positions[c] - mesh.positions[a];
    const glm::vec2 upwards(1, -1);  // V runs down the image, and a normal map's green runs up it.
    const glm::dvec2 uvToB = (uvs[b] - uvs[a]) * upwards, uvToC = (uvs[c] - uvs[a]) * upwards;
    const double uvArea = uvToB.x * uvToC.y - uvToB.y * uvToC.x;
    if (uvArea == 0 || glm::cross(toB, toC) == glm::dvec3(0)) return {};
    return {directionOf((toB * uvToC.y - toC * uvToB.y) / uvArea), uvArea > 0 ? 1 : -1};
}

// For each corner, the first vertex with the same position, normal and UV: the result must not depend on indexing.
std::vector<std::uint32_t> weldCorners(const Mesh& mesh, const std::vector<glm::vec2>& uvs) {
    struct Key {
        glm::uvec3 position;
        glm::uvec3 normal;
        glm::uvec2 uv;
    };
    std::vector<Key> keys(uvs.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        keys[i] = {bitsOf(mesh.positions[i]), bitsOf(mesh.normals[i]), bitsOf(uvs[i])};
    }
    const std::vector<std::uint32_t> first = firstEqual(keys);
    std::vector<std::uint32_t> vertices = mesh.indices;
    for (std::uint32_t& vertex : vertices) vertex = first[vertex];
    return vertices;
}

// Corners share a tangent where their triangles meet along an edge and have the same handedness.
UnionFind findFans(const std::vector<std::uint32_t>& vertices, const std::vector<FaceTangent>& faces) {
    std::vector<glm::uvec3> edges(vertices.size());
    for (std::uint32_t corner = 0; corner < vertices.size(); ++corner) {
        const std::uint32_t from = vertices[corner], to = vertices[nextCorner(corner)];
        edges[corner] = {std::min(from, to), std::max(from, to), faces[corner / 3].handedness};
    }
    const std::vector<std::uint32_t> first = firstEqual(edges);
    UnionFind fans(vertices.size());
    for (std::uint32_t corner = 0; corner < vertices.size(); ++corner) {
        const std::uint32_t other = first[corner];
        if (vertices[corner] != vertices[nextCorner(other)]) continue;
        fans.join(corner, nextCorner(other));
        fans.join(nextCorner(corner), other);
    }
    return fans;
}

glm::vec3 weightedTangent(const Mesh& mesh, std::uint32_t corner, const FaceTangent& face) {
    const glm::vec3 normal = mesh.normals[mesh.indices[corner]];
    const auto flattened = [&](const glm::vec3& vector) { return vector - normal * glm::dot(normal, vector); };
    const auto edgeTo = [&](std::uint32_t other) {
        return flattened(mesh.positions[mesh.indices[other]] - mesh.positions[mesh.indices[corner]]);
    };
    return directionOf(flattened(face.direction)) *
           angleBetween(edgeTo(nextCorner(corner)), edgeTo(previousCorner(corner)));
}

}  // namespace

void makeTangents(Mesh& mesh, int uvSet) {
    const std::vector<glm::vec2>& uvs = mesh.uvs.at(uvSet);
    assert(uvs.size() == mesh.positions.size() && mesh.normals.size() == mesh.positions.size());
    std::vector<FaceTangent> faces(mesh.triangleCount());
    for (std::size_t triangle = 0; triangle < faces.size(); ++triangle)
        faces[triangle] = faceTangent(mesh, uvs, triangle);
    const std::vector<std::uint32_t> vertices = weldCorners(mesh, uvs);
    UnionFind fans = findFans(vertices, faces);

    std::vector<glm::vec3> sums(vertices.size(), glm::vec3(0));
    for (std::uint32_t corner = 0; corner < vertices.size(); ++corner) {
        sums[fans.find(corner)] += weightedTangent(mesh, corner, faces[corner / 3]);
    }

    std::vector<glm::vec4> tangents(vertices.size(), glm::vec4(0));
    std::vector<glm::vec4> anyAtVertex(uvs.size(), glm::vec4(0));
    for (std::uint32_t corner = 0; corner < vertices.size(); ++corner) {
        const glm::vec3 tangent = directionOf(sums[fans.find(corner)]);
        if (tangent == glm::vec3(0)) continue;
        tangents[corner] = glm::vec4(tangent, faces[corner / 3].handedness);
        if (anyAtVertex[vertices[corner]].w == 0) anyAtVertex[vertices[corner]] = tangents[corner];
    }
    // A degenerate triangle borrows from a neighbour, or failing that takes any direction across its normal.
    for (std::uint32_t corner = 0; corner < vertices.size(); ++corner) {
        glm::vec4& tangent = tangents[corner];
        if (tangent.w == 0) tangent = anyAtVertex[vertices[corner]];
        if (tangent.w == 0) tangent = glm::vec4(frameAround(mesh.normals[vertices[corner]])[0], 1);
    }
    setFromCorners(mesh, &Mesh::tangents, tangents);
}

}  // namespace sconce
