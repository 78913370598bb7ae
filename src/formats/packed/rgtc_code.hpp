#pragma once

#include "formats/common/files.hpp"

// A code for BC4 and BC5 blocks that loses nothing. It suits light, which is smooth, and which deflate hardly shrinks.

namespace sconce::packed {

inline bool isRgtc(PixelFormat format) {
    return format == PixelFormat::Bc4 || format == PixelFormat::Bc5;
}

/// A chunk for each mip, from the smallest up.
std::vector<Bytes> encodeRgtcChunks(PackedTexture texture);

/// Gives the texture a mip for each chunk. It must have its format, and the size of the last of them.
void decodeRgtcChunks(std::span<const ByteSpan> chunks, PackedTexture& texture, const std::string& where);

}  // namespace sconce::packed
