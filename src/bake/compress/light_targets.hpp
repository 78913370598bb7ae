#pragma once

#include <vector>

#include "sconce/lightmap.hpp"

namespace sconce {

// Each takes `LightMips::light`, and fills in all of a lightmap but its direction.

/// Logarithmic brightness in BC4, and colour in BC5 at half the size unless the light is grey.
Lightmap packDesktopLight(const std::vector<HdrImage>& mips);

/// Logarithmic RGB in ASTC 6x6.
Lightmap packMobileLight(const std::vector<HdrImage>& mips);

}  // namespace sconce
