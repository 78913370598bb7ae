#pragma once

#include "bake/encode/light.hpp"
#include "bake/gather/incoming.hpp"
#include "bake/pages/stitch.hpp"
#include "bake/texels/texels.hpp"

namespace sconce::baking {

/// The mips of all pages, from `first` on. Each comes from the unstitched one before, so that changes do not add up.
std::vector<PageImages> stitchedMips(const Atlas& atlas, PageImages images, int first, std::span<const SeamPoint> seams,
                                     StitchScale scale);

/// Each page's light, with as many mips as its gutters allow, stitched in every one.
std::vector<LightMips> makeLightMips(const Atlas& atlas, const TexelSet& set, std::span<const Incoming> light,
                                     std::span<const SeamPoint> seams, BakeReport& report);

/// Adds the light's direction, at half the size.
void addDirectionMips(const Atlas& atlas, const TexelSet& set, std::span<const Incoming> light,
                      std::span<const SeamPoint> seams, std::vector<LightMips>& pages);

}  // namespace sconce::baking
