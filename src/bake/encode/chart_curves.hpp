#pragma once

#include "bake/encode/light.hpp"

// A page may span 16 stops, and 256 codes over that are steps of 4%, which show as bands. One chart seldom spans more
// than a few, so each has a curve of its own.

namespace sconce {

/// Fills in the `scale` and `curves` of `lightmap`, which has its `range` and `bias`, so that each chart loses least.
/// `weighed` is the page's first mip from `weighLight`.
void fitChartCurves(const LightMips& page, const HdrImage& weighed, Lightmap& lightmap);

}  // namespace sconce
