#pragma once

#include <optional>
#include <span>

#include "bake/geometry/atlas.hpp"

namespace sconce::baking {

/// The cells of a grid that a chart needs, gutters included.
struct Footprint {
    struct Run {
        int row;
        int first;
        int length;
    };

    glm::ivec2 size{0};
    std::vector<Run> runs;  ///< Longest first, since those rule a place out soonest.
    int cells = 0;
};

/// A chart's footprint in each quarter turn that differs from the others.
using Footprints = std::vector<Footprint>;

Footprints footprintsOf(const Geometry& geometry, const Chart& chart, const Grid& grid);

/// It is never turned, since a placement's UVs can only be scaled and moved.
Footprints rectangleFootprint(const glm::ivec2& size);

/// Where a footprint goes.
struct Slot {
    Index page = 0;
    glm::ivec2 cell{0};
    int turns = 0;
};

/// Places each chart, largest first, as near the top of a page of `cells` as it goes.
/// Returns nothing if they need more than `mostPages`. Those that have a `kept` slot go there first, if they still fit.
std::optional<std::vector<Slot>> pack(std::span<const Footprints> charts, const glm::ivec2& cells,
                                      std::size_t mostPages, std::span<const std::optional<Slot>> kept = {});

struct PackedRectangle {
    glm::ivec2 size{0};
    std::vector<Slot> slots;
};

/// Packs the charts into a rectangle whose `copies` take little room on pages of `cells` a side, if any fits on one.
std::optional<PackedRectangle> packRectangle(std::span<const Footprints> charts, int copies, int cells);

/// Moves a chart's UVs from metres to texels in its slot, and writes its `number` into the cells that it takes.
void moveToSlot(Geometry& geometry, const Chart& chart, Index number, const Grid& grid, const Slot& slot,
                Image<Index>& owners);

}  // namespace sconce::baking
