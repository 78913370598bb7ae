#pragma once

#include "bake/doors/layer.hpp"
#include "bake/layers/layer_canvas.hpp"
#include "sconce/baked_light.hpp"

namespace sconce::baking {

/// Some of a level's patches as a set of their own, so that a stage costs only as much as they do.
struct PatchRegion {
    std::vector<Index> patches;  ///< Their numbers in the whole, rising.
    TexelSet set;
    std::vector<Neighbors> neighbors;  ///< Within the region.
};

PatchRegion regionOf(const TexelSet& set, std::span<const Neighbors> neighbors, std::vector<Index> patches);

/// A layer's light on the lightmaps, where it shows.
struct TexelLight {
    PatchRegion region;
    std::vector<Incoming> texels;
    std::vector<LayerTile> tiles;
};

struct Tiling {
    float least = 0;   ///< A tile with nothing as large as this is left out.
    float factor = 1;  ///< Multiplies what is stored.
    /// What each patch has beside the layer. The more of it, the larger an error it hides.
    const OtherLight* otherLight = nullptr;
    /// For a correction: the layer that it corrects, and how much of that shows with it.
    const TexelLight* corrected = nullptr;
    float share = 0;
};

/// Appends the tiles of an image in which anything is as large as `least`, with their values times `factor`.
void cutIntoTiles(const HdrImage& image, int page, int mip, float least, float factor, std::vector<LayerTile>& tiles);

class LayerTiler {
public:
    LayerTiler(const Transport& transport, std::span<const SeamPoint> seams);

    /// The light as a sparse mipmap, with gutters and stitched seams as the lightmaps have. It has tiles in the last
    /// mip wherever it shows, and in a sharper one only where the next would be too blurred.
    std::vector<LayerTile> tilesOf(const TexelLight& light, const Tiling& tiling);

private:
    const Transport& transport_;
    LayerCanvas canvas_;
    std::vector<Image<float>> otherLight_;  ///< For each page, at its last mip. It is wiped after each layer.
};

}  // namespace sconce::baking
