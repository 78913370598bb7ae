#pragma once

#include <algorithm>
#include <cmath>

#include "sconce/lightmap.hpp"

namespace sconce {

/// Maps light to the codes 0 to 255: evenly up to about `scale`, which is the toe, and by equal ratios above it.
/// The members are those of `Lightmap`.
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
};

/// The curve that loses least of a page from `weighLight`. `encoding` is one of the two logarithmic ones.
LightCurve fitLightCurve(const HdrImage& page, LightEncoding encoding, float blackCodes);

}  // namespace sconce
