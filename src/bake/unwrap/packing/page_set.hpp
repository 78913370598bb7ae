#pragma once

#include "bake/geometry/fingerprint.hpp"
#include "bake/run/archive.hpp"
#include "bake/unwrap/packing/packer.hpp"
#include "sconce/error.hpp"

namespace sconce::baking {

inline constexpr std::size_t kMostPages = 1024;
inline constexpr float kMostTexelsInPages = 1 << 26;

/// Where a bake put the charts of one `PageSet`, for the next to keep.
struct SetLayout {
    /// Of a chart, or of a shared mesh's placement.
    struct Place {
        Fingerprint print = 0;
        Slot slot;
        float detail = 1;
    };

    Grid grid;
    float plannedDensity = 0;  ///< What its charts were cut for.
    float density = 0;
    int side = 0;
    Index pages = 0;
    std::vector<Place> places;  ///< In the order of their prints. Empty if there was no such set.
};
SCONCE_FIELDS(SetLayout::Place, print, slot, detail);
SCONCE_FIELDS(SetLayout, grid, plannedDensity, density, side, pages, places);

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

    /// The same, as an earlier bake did.
    void planAs(const SetLayout& earlier);

    /// Gives a shared mesh's charts their texel sizes, by the sides that are seen.
    void sizeTexels(SharedMesh& mesh) const;
    bool fitsOnPage(const SharedMesh& mesh) const { return rectangleOf(mesh, side_).has_value(); }

    /// The longest that a chart can be and still fit on a page, in texels.
    float longestChart() const;

    /// Packs the charts into one page, at the highest density that fits. If none is low enough, it adds pages.
    void fillOnePage(const WarningSink& warn);

    /// Packs the charts at the planned density. With `shrink`, a single page is no larger than it needs to be.
    void packAtDensity(bool shrink);

    /// Leaves each chart that the earlier bake had in its place, and packs the rest around those. It may `addPages`,
    /// or else give the new ones fewer texels. False, with nothing packed, if they are many or do not fit.
    bool packAround(const SetLayout& earlier, bool addPages);

    /// Once it is packed.
    const SetLayout& layout() const { return layout_; }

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
    std::optional<Packing> tryPacking(float density, int side, std::size_t mostPages,
                                      std::span<const std::optional<Slot>> kept = {});
    /// In the order of `Packing::slots`.
    std::vector<Fingerprint> fingerprints() const;
    void commit(const Packing& packing);

    Geometry& geometry_;
    Atlas& atlas_;
    bool detail_;
    int side_;
    Grid grid_;
    float density_ = 0;
    SetLayout layout_;
};

/// Throws `Error` if the static pages together, or the detail pages, would be over the limit.
void checkTexelLimit(float texels, float texelsPerMetre);

}  // namespace sconce::baking
