#pragma once

#include "bake/unwrap/packing/packer.hpp"
#include "sconce/error.hpp"

namespace sconce::baking {

inline constexpr std::size_t kMostPages = 1024;
inline constexpr float kMostTexelsInPages = 1 << 26;

/// The charts that share a density and pages: the static objects', or the detail objects'.
class PageSet {
public:
    PageSet(Geometry& geometry, Atlas& atlas, bool detail, int side)
        : geometry_(geometry), atlas_(atlas), detail_(detail), side_(side) {}

    /// Indices into `Atlas::charts`, as they are now. `ownCharts` leaves out those of shared meshes' placements.
    std::vector<Index> charts() const;
    std::vector<Index> ownCharts() const;
    /// Those that have placements.
    std::vector<SharedMesh*> sharedMeshes() const;
    const Grid& grid() const { return grid_; }
    float density() const { return density_; }

    /// Settles the grid, and gives the charts their texel sizes, for a density or else to fill about one page.
    void plan(std::optional<float> density);

    /// Gives a shared mesh's charts their texel sizes, by the sides that are seen.
    void sizeTexels(SharedMesh& mesh) const;
    bool fitsOnPage(const SharedMesh& mesh) const { return rectangleOf(mesh, side_).has_value(); }

    /// The longest that a chart can be and still fit on a page, in texels.
    float longestChart() const;

    /// Packs the charts into one page, at the highest density that fits. If none is low enough, it adds pages.
    void fillOnePage(const WarningSink& warn);

    /// Packs the charts at the planned density. With `shrink`, a single page is no larger than it needs to be.
    void packAtDensity(bool shrink);

private:
    struct Packing {
        float density;
        int side;
        std::vector<PackedRectangle> rectangles;  ///< Of each shared mesh.
        std::vector<Slot> slots;                  ///< Of each own chart, and then of each placement.
    };

    bool holds(const Geometry& geometry, const Chart& chart) const;
    void setDensity(float density);
    float paddedArea(float density, const Grid& grid) const;
    float densityToFill(const Grid& grid) const;
    std::optional<PackedRectangle> rectangleOf(const SharedMesh& mesh, int side) const;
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
