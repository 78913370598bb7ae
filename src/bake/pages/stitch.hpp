#pragma once

#include "bake/pages/seams.hpp"

namespace sconce::baking {

/// An image for each page, at one mip. A page that has no such mip has an empty one.
using PageImages = std::vector<HdrImage>;

enum class StitchScale { Linear, Logarithmic };

/// Changes the texels at the seams as little as it can, so that bilinear filtering gives the same on both sides.
void stitch(std::span<const SeamPoint> seams, int mip, StitchScale scale, PageImages& pages);

/// The mean step in brightness across the seams of the first mip, relative to the light there.
float seamError(std::span<const SeamPoint> seams, const PageImages& pages);

}  // namespace sconce::baking
