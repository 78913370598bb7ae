#pragma once

#include <glm/vec3.hpp>

#include "bake/compress/astc.hpp"

// Compresses a lightmap so that the errors go where they show least.

namespace sconce {

inline constexpr float kCoveredWeight = 1;
inline constexpr float kRimWeight = 0.4f;      ///< Next to a chart, where bilinear filtering reaches.
inline constexpr float kGutterWeight = 0.02f;  ///< Further out, where only anisotropic filtering and MSAA do.

/// A mip of `LightMips::light` with alpha replaced by how much each texel's error counts: one of the weights above,
/// or 0 in unused space.
HdrImage weighLight(const HdrImage& mip);

/// One or two codes from 0 to 255, unrounded, and then the texel's weight. With a weight of 0 it may become anything.
using CodeImage = Image<glm::vec3>;

/// These search for the blocks with the least weighted error. `format` is BC4 or BC5.
Bytes encodeBcCodes(const CodeImage& codes, PixelFormat format);
/// If `lastBlackCode` is above 0, every first code up to it means black, and a code of 0 must stay black.
Bytes encodeAstcCodes(const CodeImage& codes, float lastBlackCode, AstcCodec& codec);

}  // namespace sconce
