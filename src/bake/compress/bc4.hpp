#pragma once

#include <array>
#include <cstdint>

namespace sconce {

struct Bc4Texels {
    std::array<float, 16> values{};   ///< 0 to 255, unrounded.
    std::array<float, 16> weights{};  ///< How much each texel's squared error counts. With 0, it may become anything.
};

/// Writes the 8 bytes of a BC4 block. A value of 0 that has any weight decodes as exactly 0.
void encodeBc4Block(const Bc4Texels& texels, std::uint8_t* block);

}  // namespace sconce
