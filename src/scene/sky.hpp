#pragma once

#include <glm/vec2.hpp>

#include "core/cube.hpp"
#include "sconce/light.hpp"

namespace sconce {

/// The unit direction at a place on an equirectangular image, whose top left is (0, 0), and the way back.
glm::vec3 directionFromEquirect(const glm::vec2& uv);
glm::vec2 equirectFromDirection(const glm::vec3& direction);

/// The sky's radiance seen along a unit direction, without any sun's disc. The baker and the renderer both use it.
glm::vec3 skyRadiance(const Sky& sky, const glm::vec3& direction);

Cube cubeOfSky(const Sky& sky, int side);

}  // namespace sconce
