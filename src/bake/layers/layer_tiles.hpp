#pragma once

#include "bake/layers/region.hpp"
#include "bake/lightmap/incoming.hpp"
#include "bake/lightmap/seams.hpp"

namespace sconce::baking {

/// Appends the tiles of an image in which anything is as large as `least`, with their values times `factor`.
void cutIntoTiles(const HdrImage& image, int page, int mip, float least, float factor, std::vector<LayerTile>& tiles);

/// A region's light in every mip of its pages, with gutters and stitched seams as the lightmaps have.
/// `least` and `factor` are as above.
std::vector<LayerTile> tilesOfRegion(const Atlas& atlas, const TexelSet& set, std::span<const SeamPoint> seams,
                                     const PatchRegion& region, std::span<const Incoming> light, float least,
                                     float factor);

}  // namespace sconce::baking
