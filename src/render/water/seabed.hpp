#pragma once

#include "sconce/terrain.hpp"

namespace sconce::render {

/// The terrain at a resolution that is enough for the water above it, and lowered by the water's `shelf`.
Terrain seabedOf(const Terrain& terrain, const Water& water, int mostSide);

/// For each of the seabed's samples: the depth of still water, which is negative on land, and its share of a sun.
Image<glm::vec2> depthAndSunlight(const Terrain& seabed, float level, const glm::vec3& sunDirection);

}  // namespace sconce::render
