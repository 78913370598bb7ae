#pragma once

#include "assets/images/texture_use.hpp"
#include "sconce/load.hpp"

namespace sconce::packed {

/// The best blocks that the GPU takes, or else plain texels.
PixelFormat formatForGpu(const TextureUse& use, bool suitsLargeBlocks, const TextureSupport& support);

/// The image and the mips below it, `mostMips` in all at most.
PackedTexture textureIn(PixelFormat format, ByteImage image, const TextureUse& use, int mostMips);

/// Whether ASTC's 6x6 blocks, which take under half the memory of its 4x4 ones, are off by `mostError` codes at most.
bool suitsLargeBlocks(const ByteImage& image, const TextureUse& use, float mostError);

}  // namespace sconce::packed
