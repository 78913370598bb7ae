#pragma once

#include <glm/vec2.hpp>

#include "sconce/image.hpp"

namespace sconce {

/// How a filtered texel `t` of `Lightmap::light` becomes irradiance / pi.
enum class LightEncoding {
    Linear,  ///< `scale * t.rgb`
    LogRgb,  ///< `scale * max(exp2(range * t.rgb + bias) - 1, 0)`
    /// The same of `t.r` alone, times `3 * (c.r, 1 - c.r - c.g, c.g)` for a texel `c` of `chroma`, if there is one.
    LogBrightness,
    /// What bakes write: a brightness from `t.r` and the chart's byte in `curves`, times the `LightTint` in `chroma`.
    Tinted,
};

/// How a filtered pair of codes `c` becomes a colour whose channels average 1. With `u = range * c + bias`, the warmth
/// and the greenness are `center + u * (abs(u) + 0.2)`, and the colour is
/// `1 + warmth * (1, 0, -1) + greenness * (-0.5, 1, -0.5)`. A page with no `chroma` has the tint of `center` all over.
struct LightTint {
    glm::vec2 center{0};
    glm::vec2 range{0};
    glm::vec2 bias{0};
};

/// Where a baked sun shines on a page. Its light there, `sun * max(n.l, 0) * share * tint`, is added to the lightmap's.
struct SunMask {
    /// The share of the sun that is in sight is `clamp(0.5 + 1.1 * (d - 0.5) / max(w, 1 / 16), 0, 1)`, for a filtered
    /// `d` in red and `w` in green, or in alpha if it is ASTC. At a sharp shadow, `d` is a distance to its edge.
    PackedTexture edges;
    PackedTexture tint;  ///< What glass passes, in sRGB. Empty where there is none in the way.
    int sun = -1;        ///< Index into `Scene::lights`, or -1 if the page has no mask.
};

/// One page of baked light, ready for the GPU. All of its textures share `Mesh::lightmapUvs`.
struct Lightmap {
    LightEncoding encoding = LightEncoding::Linear;
    float scale = 1;
    float range = 0;
    float bias = 0;  ///< Below 0, so that the lowest few codes all mean black and compression cannot lift it.
    PackedTexture light;
    PackedTexture chroma;
    /// Optional. `2 * rgb - 1` points to where the light comes from, in world space. Alpha is how much it does:
    /// 0 for an even glow, and 1 for a single lamp.
    PackedTexture direction;
    // These are for `LightEncoding::Tinted`.
    /// Read without filtering. For a byte `8 * toe + k`, the brightness is
    /// `scale * exp2(toe - 31) * max(exp2((2 * k + 2) * (range * t.r + bias)) - 1, 0)`.
    PackedTexture curves;
    LightTint tint;

    SunMask sunMask;

    /// The warmth is in the red of `chroma`. The greenness is in its alpha if it has one, and otherwise in its green.
    bool hasGreennessInAlpha() const {
        return chroma.format != PixelFormat::Bc5 && chroma.format != PixelFormat::Rg8 &&
               chroma.format != PixelFormat::EacRg11;
    }
};

}  // namespace sconce
