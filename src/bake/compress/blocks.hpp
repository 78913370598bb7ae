#pragma once

#include <algorithm>
#include <array>
#include <cassert>

#include <tbb/parallel_for.h>

#include "assets/images/block_encode.hpp"
#include "core/pixel_format.hpp"

namespace sconce {

/// An image of `texelAt(x, y)`, made on all cores.
template <class Function>
auto generateImage(int width, int height, const Function& texelAt) {
    Image<decltype(texelAt(0, 0))> image(width, height);
    tbb::parallel_for(0, height, [&](int y) {
        for (int x = 0; x < width; ++x) image.at(x, y) = texelAt(x, y);
    });
    return image;
}

/// Calls `encode(texels, out)` on all cores for each block of `image`, and returns what the calls wrote.
template <int Side, class Pixel, class Encoder>
Bytes encodeEachBlock(const Image<Pixel>& image, PixelFormat format, const Encoder& encode) {
    assert(blockOf(format).side == Side);
    Bytes blocks(byteCount(format, image.width, image.height));
    const std::size_t blockBytes = blockOf(format).bytes;
    const int columns = (image.width + Side - 1) / Side;
    tbb::parallel_for(0, (image.height + Side - 1) / Side, [&](int row) {
        for (int column = 0; column < columns; ++column) {
            encode(blockAt<Side>(image, column, row), &blocks[blockBytes * (row * columns + column)]);
        }
    });
    return blocks;
}

/// One mip of ordinary 8-bit texels in BC1 (RGB), BC3 (RGBA), BC4 (R) or BC5 (RG).
inline Bytes encodeBc(const ByteImage& image, PixelFormat format) {
    return encodeEachBlock<4>(image, format,
                              [&](const auto& texels, std::uint8_t* out) { encodeBcBlock(texels, format, out); });
}

struct Bc4Texels {
    std::array<float, 16> values{};   ///< 0 to 255, unrounded.
    std::array<float, 16> weights{};  ///< How much each texel's squared error counts. With 0, it may become anything.
};

/// Writes the 8 bytes of a BC4 block. A value of 0 that has any weight decodes as exactly 0.
void encodeBc4Block(const Bc4Texels& texels, std::uint8_t* block);

}  // namespace sconce
