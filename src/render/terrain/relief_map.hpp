#pragma once

#include "sconce/terrain.hpp"

namespace sconce::render {

/// For each sample, the share of a sun that the terrain does not hide, from 0 to 255. What lies below `floor` counts
/// as lying on it, as a sea's surface does.
Image<std::uint8_t> sunlightOver(const Terrain& terrain, const glm::vec3& sunDirection, float floor);

/// All that lighting needs of the terrain, so that it takes one fetch and does not depend on the level of detail.
/// Each sample has a texel: the normal's X and Z as `(code - 128) / 127`, the sunlight, and how open it is to the sky.
PackedTexture reliefMap(const Terrain& terrain, const Image<std::uint8_t>& sunlight);

/// Fractal noise that tiles, around a half: two values, and the slopes of a third along U and V.
PackedTexture variationMap();

}  // namespace sconce::render
