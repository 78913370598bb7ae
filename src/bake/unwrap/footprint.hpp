#pragma once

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

/// Places a chart's UVs in its footprints.
class FootprintSpace {
public:
    FootprintSpace(const Chart& chart, const Grid& grid);

    /// In texels, in the footprint of so many quarter turns.
    glm::vec2 place(const glm::vec2& uv, int turns) const {
        glm::vec2 point = (uv - middle_) * density_ + box_ / 2.0f;
        for (int i = 0; i < turns; ++i) point = {box_[1 - i % 2] - point.y, point.x};
        return point;
    }

private:
    glm::vec2 middle_;
    glm::vec2 box_;
    float density_;
};

}  // namespace sconce::baking
