#pragma once

#include <functional>

#include "assets/images/texture_use.hpp"
#include "formats/common/files.hpp"

// A lossy code for a texture that serves every GPU, and whose coarse mips come first.

namespace sconce::packed {

/// How far apart, in codes, the values lie that the detail of a mip may take. A texel of that mip is then off by about
/// a quarter of that, or less where there is little detail to lose.
using StepOfMip = std::function<float(int mip)>;

/// The mips of an image's code, down to that of one texel. A side that is odd rounds up.
int chunkCountOf(int width, int height);

/// A chunk for each mip, from the smallest up. Only the channels that `use` reads are kept.
std::vector<Bytes> encodeImageChunks(const ByteImage& image, const TextureUse& use, const StepOfMip& stepOf);

/// The largest mip that these first chunks give, of an image of that size. With none, it is one black texel.
ByteImage decodeImageChunks(std::span<const ByteSpan> chunks, int width, int height, const TextureUse& use,
                            const std::string& where);

}  // namespace sconce::packed
