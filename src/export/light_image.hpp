#pragma once

#include "sconce/image.hpp"

namespace sconce::exporting {

/// A page of light in the eight bits that glTF's images have.
struct LightImage {
    ByteImage srgb;
    float intensity = 1;  ///< The light that white stands for.
};

/// White is the brightest light, unless dimming a few hot spots saves more in the shade than it loses there.
LightImage lightImageOf(const HdrImage& page);

/// An exposure that shows the pages' typical light as white.
float exposureFor(const std::vector<HdrImage>& pages);

}  // namespace sconce::exporting
