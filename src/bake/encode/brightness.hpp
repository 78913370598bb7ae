#pragma once

#include <algorithm>
#include <cmath>

#include "bake/encode/light.hpp"

// A page may span 16 stops, and 256 codes over that are steps of 4%, which show as bands. One chart seldom spans more
// than a few, so each has a curve of its own.

namespace sconce {

/// Maps light to the codes 0 to 255: evenly up to about `scale`, which is the toe, and by equal ratios above it.
struct LightCurve {
    float scale = 1;
    float range = 1;
    float bias = 0;

    /// Every code up to this one means black.
    float lastBlackCode() const { return -255 * bias / range; }

    /// Unrounded. Light too dim for any code becomes 0, as far from being lit as it can be.
    float encode(float light) const {
        const float code = 255 * (std::log2(1 + light / scale) - bias) / range;
        return code < lastBlackCode() + 0.5f ? 0 : std::min(code, 255.0f);
    }

    float decode(float code) const { return scale * std::max(std::exp2(range * code / 255 + bias) - 1, 0.0f); }

    /// The light between two codes, around this brightness.
    float stepAt(float light) const { return (light + scale) * range * std::log(2.0f) / 255; }
};

/// The curve that a byte of `Lightmap::curves` stands for.
inline LightCurve curveOf(const Lightmap& page, int byte) {
    const auto stops = static_cast<float>(2 + 2 * (byte % 8));
    return {std::ldexp(page.scale, byte / 8 - 31), stops * page.range, stops * page.bias};
}

/// The curve of a texel of a `LightEncoding::Tinted` page's first mip.
inline LightCurve curveAt(const Lightmap& page, const glm::ivec2& texel) {
    const PackedTexture& curves = page.curves;
    const int x = texel.x * curves.width / page.light.width, y = texel.y * curves.height / page.light.height;
    return curveOf(page, curves.mips[0][y * curves.width + x]);
}

/// Fills in the `scale` and `curves` of `lightmap`, which has its `range` and `bias`, so that each chart loses least.
/// `weighed` is the page's first mip from `weighLight`.
void fitChartCurves(const LightMips& page, const HdrImage& weighed, Lightmap& lightmap);

/// The codes of one mip's brightness, unrounded, on the curves of `lightmap`. `weighed` is that mip from `weighLight`.
/// The GPU blends codes, and halfway between two codes lies less than half of their light. So the texels at a shadow's
/// edge are raised, until the blended light there adds up to what it should.
Image<float> codesForBlending(const LightMips& page, int mip, const HdrImage& weighed, const Lightmap& lightmap);

}  // namespace sconce
