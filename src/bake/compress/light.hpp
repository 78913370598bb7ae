#pragma once

#include <vector>

#include "sconce/baked_level.hpp"

namespace sconce {

/// One page's mips, largest first.
struct LightMips {
    /// Irradiance / pi. Alpha is 1 on the texels that charts cover. Gutters hold their chart's nearest light.
    std::vector<HdrImage> light;
    /// Empty, or half-size images that are already mapped to 0 to 1 as `Lightmap::direction` describes.
    std::vector<HdrImage> direction;
};

struct PackedLight {
    Lightmap lightmap;
    float error = 0;  ///< The mean of `|decoded - true| / (true + 0.1 * mean)` over the largest mip's covered texels.
};

PackedLight packLight(const LightMips& mips, Target target);

/// What the shader computes at the centres of a mip's texels.
HdrImage unpackLight(const Lightmap& lightmap, int mip);

}  // namespace sconce
