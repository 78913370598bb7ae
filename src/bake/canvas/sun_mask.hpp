#pragma once

#include "bake/geometry/atlas.hpp"

// The images of a `SunMask`. `sight` and `light` are a page's of `Canvas::sight` and `Canvas::sun`.

namespace sconce::baking {

/// The share of the sun that each texel has in sight, in red.
HdrImage shareInSight(const Page& page, const HdrImage& sight);

/// Turns the mips of those shares into the `d` and `w` of `SunMask::edges`.
void encodeSunEdges(const Page& page, const HdrImage& sight, std::vector<HdrImage>& mips);

/// The mips of what glass passes of a sun whose `strength` is irradiance / pi. None if all of it passes.
std::vector<HdrImage> sunTints(const Page& page, const HdrImage& light, const HdrImage& sight,
                               const glm::vec3& strength);

}  // namespace sconce::baking
