#pragma once

#include "sconce/image.hpp"

namespace sconce {

/// The unit in which a format stores pixels: one pixel, or a compressed square of them.
struct PixelBlock {
    int side;
    int bytes;
};

PixelBlock blockOf(PixelFormat format);

/// The width or height of a mip, given that of mip 0.
inline int mipExtent(int extent, int mip) {
    return extent >> mip > 0 ? extent >> mip : 1;
}

std::size_t byteCount(PixelFormat format, int width, int height);

/// The image as one mip of an Rgba8 texture.
Bytes bytesOf(const ByteImage& image);

}  // namespace sconce
