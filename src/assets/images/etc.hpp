#pragma once

#include <array>
#include <cstdint>

#include "sconce/image.hpp"

// ETC2 and EAC, which OpenGL ES 3.0 promises: section C.1 of its specification.

namespace sconce {

inline bool isEtc(PixelFormat format) {
    return format == PixelFormat::Etc2Rgb || format == PixelFormat::Etc2Rgba || format == PixelFormat::EacR11 ||
           format == PixelFormat::EacRg11;
}

/// One mip, of any size. It is quick enough for loading. EAC takes red, and then green.
/// In EAC and in alpha, nothing in the lowest few codes comes out higher, so that black stays black.
Bytes encodeEtc(const ByteImage& image, PixelFormat format);

namespace etc {

/// Column by column, as a block stores its indices.
using Texels = std::array<BytePixel, 16>;

/// EAC is rounded to 8 bits.
Texels decodeBlock(PixelFormat format, const std::uint8_t* block);

/// What half of a colour block adds to its base, or takes from it: a little or a lot.
inline constexpr std::array<std::array<int, 2>, 8> kColorSteps{
    {{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}};
/// The same in the modes with two colours, T and H.
inline constexpr std::array<int, 8> kDistances{3, 6, 11, 16, 23, 32, 41, 64};

/// What EAC adds to its base, before the multiplier.
constexpr int eacStep(int table, int index) {
    constexpr std::array<std::array<std::uint8_t, 4>, 16> kUp{{{2, 5, 8, 14},
                                                               {2, 6, 9, 12},
                                                               {1, 4, 7, 12},
                                                               {1, 3, 5, 12},
                                                               {2, 5, 7, 11},
                                                               {2, 6, 8, 10},
                                                               {3, 6, 7, 10},
                                                               {2, 4, 7, 10},
                                                               {1, 5, 7, 9},
                                                               {1, 4, 7, 9},
                                                               {1, 3, 7, 9},
                                                               {1, 4, 6, 9},
                                                               {2, 3, 6, 9},
                                                               {0, 1, 2, 9},
                                                               {3, 5, 7, 8},
                                                               {2, 4, 6, 8}}};
    return index < 4 ? -1 - kUp[table][index] : kUp[table][index - 4];
}

inline constexpr int kLargestEac = 2047;

/// In 11 bits. Alpha has only the top 8, and no fine steps for a multiplier of 0.
constexpr int eacValue(int base, int multiplier, int step, bool alpha) {
    const int value = 8 * base + (alpha ? 0 : 4) + step * (multiplier > 0 || alpha ? 8 * multiplier : 1);
    const int most = alpha ? 8 * 255 : kLargestEac;
    return value < 0 ? 0 : value > most ? most : value;
}

/// To 8 bits, by repeating the top ones.
template <class Int>
Int widened(const Int& value, const Int& bits) {
    return value << (8 - bits) | value >> (2 * bits - 8);
}

}  // namespace etc
}  // namespace sconce
