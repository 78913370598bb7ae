#pragma once

#include "sconce/image.hpp"

namespace sconce {

/// MTL's `bump` was made for grey heights, but Blender and others put normal maps there. This tells which it is.
bool holdsHeights(const ByteImage& image);

/// A tiling normal map, green up, of heights whose full range is a hundredth of the image's width.
ByteImage normalMapFromHeights(const ByteImage& heights);

}  // namespace sconce
