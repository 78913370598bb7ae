#pragma once

#include "bake/encode/light.hpp"

namespace sconce {

/// The codes of one mip's brightness, unrounded, on the curves of `lightmap`. `weighed` is that mip from `weighLight`.
/// The GPU blends codes, and halfway between two codes lies less than half of their light. So the texels at a shadow's
/// edge are raised, until the blended light there adds up to what it should.
Image<float> codesForBlending(const LightMips& page, int mip, const HdrImage& weighed, const Lightmap& lightmap);

}  // namespace sconce
