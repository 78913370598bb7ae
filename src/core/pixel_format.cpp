#include "core/pixel_format.hpp"

#include <cassert>

namespace sconce {

PixelBlock blockOf(PixelFormat format) {
    using enum PixelFormat;
    if (format == R8) return {1, 1};
    if (format == Rg8) return {1, 2};
    if (format == Rgba8 || format == Rgb9E5) return {1, 4};
    if (format == Rgba16F) return {1, 8};
    if (format == Bc1 || format == Bc4 || format == Etc2Rgb || format == EacR11) return {4, 8};
    if (format == Bc3 || format == Bc5 || format == Etc2Rgba || format == EacRg11 || format == Astc4x4) return {4, 16};
    assert(format == Astc6x6);
    return {6, 16};
}

std::size_t byteCount(PixelFormat format, int width, int height) {
    const PixelBlock block = blockOf(format);
    const std::size_t columns = (width + block.side - 1) / block.side;
    const std::size_t rows = (height + block.side - 1) / block.side;
    return columns * rows * block.bytes;
}

Bytes bytesOf(const ByteImage& image) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(image.pixels.data());
    return {first, first + image.pixels.size() * sizeof(BytePixel)};
}

}  // namespace sconce
