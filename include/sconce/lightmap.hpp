#pragma once

#include "sconce/image.hpp"

namespace sconce {

/// How a filtered texel `t` of `Lightmap::light` becomes irradiance / pi.
enum class LightEncoding {
    Linear,  ///< `scale * t.rgb`
    LogRgb,  ///< `scale * max(exp2(range * t.rgb + bias) - 1, 0)`
    /// The same of `t.r` alone, times `3 * (c.r, 1 - c.r - c.g, c.g)` for a texel `c` of `chroma`, if there is one.
    LogBrightness,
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
};

}  // namespace sconce
