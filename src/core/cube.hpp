#pragma once

#include <array>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "sconce/image.hpp"

// Cubemaps as OpenGL lays them out: OpenGL 3.3 core specification, table 3.21.

namespace sconce {

/// In the order +X, -X, +Y, -Y, +Z, -Z.
using Cube = std::array<HdrImage, 6>;

/// The point on the cube from -1 to 1 for a place on a face, in texels.
glm::vec3 pointOnCube(int face, const glm::vec2& place, int side);

/// The face that a direction points at.
int cubeFaceOf(const glm::vec3& direction);

/// Filtered within the face that the direction points at.
glm::vec3 sampleCube(const Cube& cube, const glm::vec3& direction);

/// Calls `texelAt(face, x, y)` for each colour.
template <class Texel>
Cube makeCube(int side, const Texel& texelAt) {
    Cube cube;
    for (int face = 0; face < 6; ++face) {
        cube[face] = HdrImage(side, side);
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) cube[face].at(x, y) = glm::vec4(glm::vec3(texelAt(face, x, y)), 1);
        }
    }
    return cube;
}

/// The next mip.
Cube halved(const Cube& cube);

}  // namespace sconce
