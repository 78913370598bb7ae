#pragma once

#include "sconce/image.hpp"

namespace sconce {

inline constexpr float kCoveredWeight = 1;
inline constexpr float kRimWeight = 0.4f;      ///< Next to a chart, where bilinear filtering reaches.
inline constexpr float kGutterWeight = 0.02f;  ///< Further out, where only anisotropic filtering and MSAA do.

/// A mip of `LightMips::light` with alpha replaced by how much each texel's error counts: one of the weights above,
/// or 0 in unused space.
HdrImage weighLight(const HdrImage& mip);

}  // namespace sconce
