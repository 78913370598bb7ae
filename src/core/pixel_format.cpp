#include "core/pixel_format.hpp"

namespace sconce {

PixelBlock blockOf(PixelFormat format) {
    switch (format) {
        case PixelFormat::R8:
            return {1, 1};
        case PixelFormat::Rg8:
            return {1, 2};
        case PixelFormat::Rgba8:
        case PixelFormat::Rgb9E5:
            return {1, 4};
        case PixelFormat::Rgba16F:
            return {1, 8};
        case PixelFormat::Bc1:
        case PixelFormat::Bc4:
            return {4, 8};
        case PixelFormat::Bc3:
        case PixelFormat::Bc5:
            return {4, 16};
        case PixelFormat::Astc6x6:
            break;
    }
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
