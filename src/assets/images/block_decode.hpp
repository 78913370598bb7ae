#pragma once

#include <array>

#include "sconce/image.hpp"

namespace sconce {

inline bool isBc(PixelFormat format) {
    return format == PixelFormat::Bc1 || format == PixelFormat::Bc3 || format == PixelFormat::Bc4 ||
           format == PixelFormat::Bc5;
}

inline bool isAstc(PixelFormat format) {
    return format == PixelFormat::Astc6x6 || format == PixelFormat::Astc4x4;
}

/// For a GPU that lacks the format: BC4 and EAC's R11 become R8, BC5 and RG11 become Rg8, and the rest Rgba8, in every
/// mip. Throws `Error` for a format that is not compressed.
PackedTexture decodeBlocks(const PackedTexture& texture);

/// The values that the indices of a BC4 block select, given its two endpoints in their stored order.
inline std::array<std::uint8_t, 8> bc4Palette(std::uint8_t first, std::uint8_t second) {
    std::array<std::uint8_t, 8> palette{first, second, 0, 0, 0, 0, 0, 255};
    if (first > second) {
        for (int i = 1; i < 7; ++i) palette[i + 1] = ((7 - i) * first + i * second + 3) / 7;
    } else {
        for (int i = 1; i < 5; ++i) palette[i + 1] = ((5 - i) * first + i * second + 2) / 5;
    }
    return palette;
}

}  // namespace sconce
