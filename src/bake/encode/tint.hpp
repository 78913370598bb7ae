#pragma once

#include "sconce/lightmap.hpp"

// The colour of light is stored apart from its brightness, and much more finely: the eye finds a step of 1% towards
// pink or green on a plain wall, where it misses one of 2% in brightness.

namespace sconce {

/// The warmth and the greenness of `LightTint`, then how much the texel's error counts.
using TintImage = Image<glm::vec3>;

/// The tint of a mip from `weighLight`, at its own size or at half of it. `codes` are its brightness.
TintImage tintImageOf(const HdrImage& mip, const Image<float>& codes, const glm::ivec2& size);

/// Codes that span the image's tints, and lie closest together at its most usual one.
/// The range is 0 if one tint serves for all of it.
LightTint fitTint(const TintImage& image);

/// From 0 to 1, unrounded.
glm::vec2 encodeTint(const LightTint& tint, const glm::vec2& axes);
glm::vec3 decodeTint(const LightTint& tint, const glm::vec2& codes);

}  // namespace sconce
