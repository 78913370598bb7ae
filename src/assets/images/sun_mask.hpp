#pragma once

#include <algorithm>

#include <glm/vec2.hpp>

#include "sconce/image.hpp"

namespace sconce {

inline constexpr float kSunMaskGain = 1.1f;

/// Whether a texture of two numbers keeps the second in its alpha, and not in its green.
inline bool hasSecondInAlpha(const PackedTexture& texture) {
    return texture.format != PixelFormat::Bc5 && texture.format != PixelFormat::Rg8 &&
           texture.format != PixelFormat::EacRg11;
}

/// The share of the sun that a filtered `d` and `w` of `SunMask::edges` stand for, as in lightmap.glsl.
inline float sunShareOf(const glm::vec2& codes) {
    return std::clamp(0.5f + kSunMaskGain * (codes.x - 0.5f) / std::max(codes.y, 1.0f / 16), 0.0f, 1.0f);
}

}  // namespace sconce
