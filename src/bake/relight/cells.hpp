#pragma once

#include "bake/texels/texels.hpp"

namespace sconce::baking {

/// Divides each chart into squares of many texels, which stay the same for as long as the chart does.
class Cells {
public:
    Cells(const Geometry& geometry, const Atlas& atlas);

    /// A patch of one texel for each cell that a face touches.
    const TexelSet& set() const { return set_; }
    const Bounds& boundsOf(Index cell) const { return bounds_[cell]; }
    /// The cell's number within its chart.
    Index placeInChart(Index cell) const { return places_[cell]; }

    /// Filters a value for each cell at the centre of a texel of a chart. Nothing if none is that near.
    template <class Value>
    std::optional<Value> filtered(std::span<const Value> values, Index chart, const glm::ivec2& texel) const {
        const ChartGrid& grid = grids_[chart];
        const glm::vec2 place = (glm::vec2(texel - grid.corner) + 0.5f) / static_cast<float>(side_) - 0.5f;
        const glm::vec2 far = place - glm::floor(place);
        Value sum(0);
        float total = 0;
        for (int i = 0; i < 4; ++i) {
            const Index cell = cellAt(grid, glm::ivec2(glm::floor(place)) + glm::ivec2(i % 2, i / 2));
            if (cell == kNone) continue;
            const float weight = (i % 2 == 1 ? far.x : 1 - far.x) * (i / 2 == 1 ? far.y : 1 - far.y);
            sum += values[cell] * weight;
            total += weight;
        }
        return total > 0 ? std::optional(sum / total) : std::nullopt;
    }

private:
    struct ChartGrid {
        glm::ivec2 corner{0};  ///< In texels.
        Image<Index> cells;
    };

    static Index cellAt(const ChartGrid& grid, const glm::ivec2& place) {
        const glm::ivec2 inside = glm::clamp(place, {0, 0}, {grid.cells.width - 1, grid.cells.height - 1});
        return grid.cells.empty() ? kNone : grid.cells.at(inside.x, inside.y);
    }

    int side_ = 0;
    std::vector<ChartGrid> grids_;
    TexelSet set_;
    std::vector<Bounds> bounds_;
    std::vector<Index> places_;
};

}  // namespace sconce::baking
