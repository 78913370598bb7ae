#pragma once

#include "io/level/files.hpp"

namespace sconce {

/// The longest side of an image that is read. Few GPUs take more.
inline constexpr int kMaxImageSide = 16384;

/// Throws `Error`, naming `where`, if a file's header gives a size that is empty or over the limit.
void checkImageSize(int width, int height, const std::string& where);

ByteImage decodeImage(ByteSpan file, const std::string& where);

/// The MIME type of a PNG or JPEG file, which are the two that glTF can hold. Null for any other.
const char* gltfMimeType(ByteSpan file);

/// As a Radiance .hdr file, which has no alpha.
Bytes encodeHdr(const HdrImage& image);

}  // namespace sconce
