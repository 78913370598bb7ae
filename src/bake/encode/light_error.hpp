#pragma once

#include "sconce/image.hpp"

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

}  // namespace sconce
