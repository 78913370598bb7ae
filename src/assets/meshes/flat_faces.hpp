#pragma once

#include <cmath>
#include <vector>

#include <glm/mat4x4.hpp>

#include "sconce/mesh.hpp"

namespace sconce {

/// All the triangles of a placed mesh that lie in one plane, and face one way.
struct FlatFace {
    glm::dvec3 point{0};
    glm::vec3 normal{0, 1, 0};
    float area = 0;

    double heightOf(const glm::dvec3& other) const { return glm::dot(other - point, glm::dvec3(normal)); }
    /// Whether the point is within a millimetre of its plane.
    bool holds(const glm::dvec3& other) const { return std::abs(heightOf(other)) < 0.001; }
    bool isFloor() const { return normal.y > 0.9999f; }
};

/// The few large faces that make up nearly all of a mesh, the main one first. Empty if it has none, as where it is
/// curved or its normals are. Of a slab that lies flat, the main face is the top.
std::vector<FlatFace> flatFacesOf(const Mesh& mesh, const glm::mat4& worldFromMesh);

}  // namespace sconce
