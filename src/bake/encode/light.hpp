#pragma once

#include <vector>

#include "bake/compress/unpack.hpp"
#include "bake/encode/light_error.hpp"
#include "sconce/baked_level.hpp"

namespace sconce {

/// One page's mips, largest first.
struct LightMips {
    /// Irradiance / pi. Alpha is 1 on the texels that charts cover. Gutters hold their chart's nearest light.
    std::vector<HdrImage> light;
    /// Empty, or half-size images that are already mapped to 0 to 1 as `Lightmap::direction` describes.
    std::vector<HdrImage> direction;
    /// The chart that owns each square of `cell` texels. Empty if the page is all one.
    Image<std::uint32_t> charts;
    int cell = 1;

    /// At a texel of the first mip.
    std::uint32_t chartAt(const glm::ivec2& texel) const {
        return charts.contains(texel.x / cell, texel.y / cell) ? charts.at(texel.x / cell, texel.y / cell) : ~0U;
    }
};

struct PackedLight {
    Lightmap lightmap;
    LightError error;  ///< Of the largest mip.
};

PackedLight packLight(const LightMips& mips, Target target);



}  // namespace sconce
