#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "assets/images/texture_use.hpp"
#include "sconce/image.hpp"

namespace sconce {

/// The texels of one block, row by row. A block that overhangs the image repeats its edge.
template <int Side, class Pixel>
auto blockAt(const Image<Pixel>& image, int column, int row) {
    std::array<Pixel, std::size_t{Side} * Side> texels;
    for (int y = 0; y < Side; ++y) {
        const Pixel* first = &image.at(column * Side, std::min(row * Side + y, image.height - 1));
        const int last = image.width - 1 - column * Side;
        if (last >= Side - 1) {
            std::memcpy(&texels[y * Side], first, sizeof(Pixel) * Side);
        } else {
            for (int x = 0; x < Side; ++x) texels[y * Side + x] = first[std::min(x, last)];
        }
    }
    return texels;
}

/// Writes ordinary 8-bit texels, row by row, as a block of BC1 (RGB), BC3 (RGBA), BC4 (R) or BC5 (RG).
void encodeBcBlock(const std::array<BytePixel, 16>& texels, PixelFormat format, std::uint8_t* out);

/// The smallest that suits the channels which are read.
PixelFormat bcFormatFor(const TextureUse& use);

namespace astc {

/// Writes 6x6 or 4x4 texels, row by row, as a block of 16 bytes. It is for a level that is loading, so it tries only a
/// few kinds of block: astcenc, which a bake uses, comes nearer and takes many times as long.
void encodeBlockQuickly(const std::array<BytePixel, 36>& texels, std::uint8_t* block);
void encodeBlockQuickly(const std::array<BytePixel, 16>& texels, std::uint8_t* block);

}  // namespace astc
}  // namespace sconce
