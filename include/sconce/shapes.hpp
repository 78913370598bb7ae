#pragma once

#include "sconce/mesh.hpp"

namespace sconce {

/// A parallelogram that faces along `cross(right, up)`, with a texture upright on it.
Mesh makeQuad(const glm::vec3& bottomLeft, const glm::vec3& right, const glm::vec3& up);

/// A box with face normals, and a whole texture on each side.
Mesh makeBox(const glm::vec3& min, const glm::vec3& max);

/// A sphere around the origin with vertex normals: an icosahedron with each edge halved `subdivisions` times.
Mesh makeGeosphere(float radius, int subdivisions);

}  // namespace sconce
