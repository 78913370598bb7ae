#pragma once

#include <map>

#include "bake/pages/dilation.hpp"
#include "bake/pages/seams.hpp"
#include "bake/texels/texels.hpp"
#include "sconce/baked_light.hpp"

namespace sconce::baking {

/// The level's pages with their mips, on which one layer after another is painted and stitched as the lightmaps are.
/// A layer costs only the cells around its texels, and all else stays black.
class LayerCanvas {
public:
    /// What is painted of one page.
    struct Area {
        std::vector<glm::ivec2> cells;               ///< The first texel of each.
        std::vector<std::vector<glm::ivec2>> tiles;  ///< For each mip, the places of those near the cells, row by row.
    };

    LayerCanvas(const Atlas& atlas, const TexelSet& set, std::span<const SeamPoint> seams);

    /// Adds to each texel of a set that is part of the level's.
    void add(const TexelSet& part, std::span<const Incoming> light, float share);
    /// Fills the gutters and the mips of what was added.
    void finish();
    void wipe();

    const std::map<Index, Area>& areas() const { return areas_; }  ///< By page.
    const HdrImage& image(Index page, int mip) const { return mips_[mip][page]; }
    /// Whether a face touches the texel, and nothing covers it.
    bool isBare(Index page, int x, int y) const { return blanks_[page].at(x, y) == TexelState::Known; }

private:
    void take(Index page, const glm::ivec2& cell, Area& area);
    void surround(Index page, Area& area);
    bool isTaken(Index page, const glm::ivec2& cell) const;
    glm::ivec2 cellOf(const SeamPoint& seam, int side) const;
    std::vector<SeamPoint> seamsWithin() const;

    const Atlas& atlas_;
    std::span<const SeamPoint> seams_;
    std::vector<std::pair<Index, Index>> seamsByCell_;  ///< The address of the cell on a seam's first side; the seam.
    std::vector<Image<TexelState>> blanks_;             ///< The states that each page's texels start in.
    std::vector<Image<TexelState>> states_;
    std::vector<PageImages> mips_;
    std::map<Index, Area> areas_;
};

/// Visits those texels of a tile that lie on the image.
template <class Pixel, class Visitor>
void forEachInTile(Image<Pixel>& image, const glm::ivec2& place, const Visitor& visit) {
    const glm::ivec2 end = glm::min((place + 1) * LayerTile::kSide, {image.width, image.height});
    for (int y = place.y * LayerTile::kSide; y < end.y; ++y) {
        for (int x = place.x * LayerTile::kSide; x < end.x; ++x) visit(image.at(x, y), x, y);
    }
}

}  // namespace sconce::baking
