#pragma once

#include "bake/unwrap/packer.hpp"

namespace sconce::baking {

/// The charts that share a density and pages: the static objects', or the detail objects'.
class PageSet {
public:
    PageSet(Geometry& geometry, Atlas& atlas, bool detail, int side)
        : geometry_(geometry), atlas_(atlas), detail_(detail), side_(side) {}

    /// Indices into `Atlas::charts`, as they are now.
    std::vector<Index> charts() const;
    const Grid& grid() const { return grid_; }
    float density() const { return density_; }

    /// Settles the grid, and gives the charts their texel sizes, for a density or else to fill about one page.
    void plan(std::optional<float> density);

    /// The longest that a chart can be and still fit on a page, in texels.
    float longestChart() const;

    /// Packs the charts into one page, at the highest density up to `mostDensity`. False if no density is low enough.
    bool fillOnePage(float mostDensity);

    /// Packs the charts at the planned density. With `shrink`, a single page is no larger than it needs to be.
    void packAtDensity(bool shrink);

private:
    struct Packing {
        float density;
        int side;
        std::vector<Footprints> footprints;
        std::vector<Placement> placements;
    };

    void setDensity(float density);
    float paddedArea(float density, const Grid& grid) const;
    float densityToFill(const Grid& grid) const;
    std::vector<Footprints> footprints() const;
    std::optional<Packing> tryPacking(float density, int side, std::size_t mostPages);
    void commit(const Packing& packing);

    Geometry& geometry_;
    Atlas& atlas_;
    bool detail_;
    int side_;
    Grid grid_;
    float density_ = 0;
};

/// Throws `Error` if the static pages together, or the detail pages, would be over the limit.
void checkTexelLimit(float texels, float texelsPerMetre);

}  // namespace sconce::baking
