#pragma once

#include <vector>

#include "assets/images/texture_use.hpp"
#include "sconce/image.hpp"

namespace sconce {

/// The mips below `image`, from half its size down to 1x1. Colour is averaged in linear light, and by alpha where that
/// is opacity. The same share of a mask passes its test in every mip, so that leaves do not thin with distance.
std::vector<ByteImage> smallerMips(const ByteImage& image, const TextureUse& use);

/// `image` and its mips as an uncompressed texture.
PackedTexture withMips(const ByteImage& image, const TextureUse& use);

}  // namespace sconce
