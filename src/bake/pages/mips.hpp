#pragma once

#include "bake/encode/light.hpp"
#include "bake/pages/seams.hpp"
#include "bake/texels/texels.hpp"

namespace sconce::baking {

/// The mips of all pages, from `first` on. Each comes from the unstitched one before, so that changes do not add up.
std::vector<PageImages> stitchedMips(const Atlas& atlas, PageImages images, int first, std::span<const SeamPoint> seams,
                                     StitchScale scale);

struct LightPages {
    std::vector<LightMips> mips;  ///< With every door shut and every switchable light off.
    PageImages usual;             ///< With the switchable lights on. Empty if that is no different.
    float unstitchedSeamError = 0;
    float seamError = 0;
};
SCONCE_FIELDS(LightMips, light, direction, charts, cell);
SCONCE_FIELDS(LightPages, mips, usual, unstitchedSeamError, seamError);

/// Each page's light, with as many mips as its gutters allow, stitched in every one.
LightPages makeLightPages(const Atlas& atlas, const TexelSet& set, std::span<const SeamPoint> seams,
                          std::span<const Incoming> light, std::span<const Incoming> usual = {});

/// Adds the light's direction, at half the size.
void addDirectionMips(const Atlas& atlas, const TexelSet& set, std::span<const SeamPoint> seams,
                      std::span<const Incoming> light, std::vector<LightMips>& pages);

}  // namespace sconce::baking
