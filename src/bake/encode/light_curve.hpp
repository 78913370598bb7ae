#pragma once

#include <algorithm>
#include <cmath>

#include "sconce/lightmap.hpp"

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

    /// The light between two codes, around this level.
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

}  // namespace sconce
