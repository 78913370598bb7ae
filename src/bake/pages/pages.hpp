#pragma once

#include "bake/encode/light.hpp"
#include "bake/pages/seams.hpp"
#include "bake/texels/texels.hpp"
#include "sconce/baked_light.hpp"

namespace sconce::baking {

/// An image for each page, of a value for each texel. Alpha is 1 where a face touches. Gutters and covered texels
/// take the nearest values of their own chart, and space that no chart owns is black.
PageImages paintPages(const Atlas& atlas, const TexelSet& set, const std::function<glm::vec3(Index texel)>& valueOf);

/// The next mip. Gutters count only where there is nothing else, and the grid keeps each 2x2 to one chart.
HdrImage halve(const HdrImage& image);

/// The mips of all pages, from `first` on. Each comes from the unstitched one before, so that changes do not add up.
std::vector<PageImages> stitchedMips(const Atlas& atlas, PageImages images, int first, std::span<const SeamPoint> seams,
                                     StitchScale scale);

struct LightPages {
    std::vector<LightMips> mips;  ///< With every door shut and every switchable light off.
    PageImages usual;             ///< With the switchable lights on. Empty if that is no different.
    float unstitchedSeamError = 0;
    float seamError = 0;
};
SCONCE_FIELDS(LightMips, light, direction, charts, cell, sun, sunless, sunEdges, sunTint);
SCONCE_FIELDS(LightPages, mips, usual, unstitchedSeamError, seamError);

/// Takes out the light of the pages that nothing draws, once nothing more bounces off them.
void dropUndrawnPages(const Atlas& atlas, LightPages& pages, std::vector<LightLayer>& layers);

}  // namespace sconce::baking
