#pragma once

#include <array>
#include <cstdint>

#include <glm/vec4.hpp>

namespace sconce::astc {

inline constexpr int kSide = 6;

/// From 0 to 65535, row by row.
using Texels = std::array<glm::vec<4, std::uint16_t>, std::size_t{kSide} * kSide>;

/// Decodes the 16 bytes of a 6x6 block in the LDR profile. What is not valid there comes out magenta, as on a GPU.
/// `srgb` rounds as a GPU does for such a texture, and leaves the values on the sRGB curve.
Texels decodeBlock(const std::uint8_t* block, bool srgb);

}  // namespace sconce::astc
