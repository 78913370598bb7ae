#pragma once

#include "bake/gather/transport.hpp"
#include "bake/layers/region.hpp"
#include "bake/pages/seams.hpp"

namespace sconce::baking {

/// A layer's light on the lightmaps, where it shows.
struct TexelLight {
    PatchRegion region;
    std::vector<Incoming> texels;
    std::vector<LayerTile> tiles;
};

struct Tiling {
    float least = 0;   ///< A tile with nothing as large as this is left out.
    float factor = 1;  ///< Multiplies what is stored.
    /// What each patch has beside a door's layer. Where the layer cancels most of that, one tile's codes are too
    /// coarse for what is left, and a second tile holds their error. It is empty for a switch.
    std::span<const float> otherLight;
    /// For a correction: the layer that it corrects, and how much of that shows with it.
    const TexelLight* corrected = nullptr;
    float share = 0;
};

/// Appends the tiles of an image in which anything is as large as `least`, with their values times `factor`.
void cutIntoTiles(const HdrImage& image, int page, int mip, float least, float factor, std::vector<LayerTile>& tiles);

/// The light in every mip of its pages, with gutters and stitched seams as the lightmaps have.
std::vector<LayerTile> tilesOf(const Transport& transport, std::span<const SeamPoint> seams, const TexelLight& light,
                               const Tiling& tiling);

}  // namespace sconce::baking
