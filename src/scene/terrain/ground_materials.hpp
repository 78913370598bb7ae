#pragma once

#include "sconce/scene.hpp"

namespace sconce {

enum class Ground { Sand, Grass, Rock, Snow };

/// Generates a kind of ground's material and its maps, and adds them. Returns a layer of it that lies everywhere.
TerrainLayer addGround(Scene& scene, Ground ground);

}  // namespace sconce
