#pragma once

#include <vector>

#include "sconce/baked_level.hpp"

namespace sconce {

/// What compression did to the covered texels of a page. Each figure is a share of the light.
struct LightError {
    float mean = 0;  ///< Of `|decoded - true| / (true + 0.1 * mean)`.
    // A mean hides bands and blocks. These are the false steps between neighbours, where the true light is smooth,
    // that one pair in a hundred exceeds.
    float brightnessBanding = 0;
    float colorBanding = 0;
};

LightError measureLightError(const HdrImage& decoded, const HdrImage& truth);

/// One page's mips, largest first.
struct LightMips {
    /// Irradiance / pi. Alpha is 1 on the texels that charts cover. Gutters hold their chart's nearest light.
    std::vector<HdrImage> light;
    /// Empty, or half-size images that are already mapped to 0 to 1 as `Lightmap::direction` describes.
    std::vector<HdrImage> direction;
    /// The chart that owns each square of `cell` texels. Empty if the page is all one.
    Image<std::uint32_t> charts;
    int cell = 1;

    /// As `SunMask::sun`. If there is one, a GPU gets these three in place of `light`. The tint is linear.
    int sun = -1;
    std::vector<HdrImage> sunless, sunEdges, sunTint;

    const std::vector<HdrImage>& mapped() const { return sun < 0 ? light : sunless; }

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

/// Reads one mip of a page's light as the shader does. The page must outlive it.
class LightSampler {
public:
    LightSampler(const Lightmap& page, int mip);

    /// Without any masked sun.
    glm::vec3 at(const glm::vec2& uv) const;
    /// What the page's mask lets through of its sun.
    glm::vec3 sunShareAt(const glm::vec2& uv) const;
    /// At the centre of each texel.
    HdrImage image() const;

private:
    glm::vec3 decode(const glm::vec3& texel, const glm::vec2& uv) const;

    const Lightmap& page_;
    HdrImage light_;
    HdrImage chroma_;
    HdrImage sunEdges_;
    HdrImage sunTint_;
};

/// What the shader computes at the centres of a mip's texels, before it adds any masked sun.
HdrImage unpackLight(const Lightmap& lightmap, int mip);

/// The same with that sun, by the normals of the scene's surfaces that lie on the page.
HdrImage unpackLightWithSun(const Scene& scene, int page, int mip);

}  // namespace sconce
