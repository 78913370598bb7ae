#pragma once

#include "bake/unwrap/atlas.hpp"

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

/// Where a UV of the chart lies in its footprint of so many quarter turns, in texels.
glm::vec2 placeInFootprint(const glm::vec2& uv, const Chart& chart, const Grid& grid, int turns);

}  // namespace sconce::baking
