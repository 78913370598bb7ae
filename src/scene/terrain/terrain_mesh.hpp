#pragma once

#include "sconce/scene.hpp"

namespace sconce {

/// The indices of a grid whose vertices run row by row.
std::vector<std::uint32_t> gridTriangles(const glm::ivec2& cells);

/// A stand-in for the scene's terrain: a grid in world space, of at most `mostSamples` vertices a side, row by row.
/// Its first UVs run from 0 at the first sample to 1 at the last. Its colours are the mean albedo of the layers' blend.
Mesh terrainMesh(const Scene& scene, int mostSamples);

}  // namespace sconce
