#include "bake/unwrap/footprint.hpp"

#include <algorithm>

#include "bake/geometry/raster.hpp"

namespace sconce::baking {
namespace {

using Mask = Image<std::uint8_t>;

glm::ivec2 cellsAcross(const Chart& chart, const Grid& grid) {
    const glm::vec2 texels = chart.size / chart.texelSize + 2 * grid.margin();
    return glm::ivec2(glm::ceil(texels / static_cast<float>(grid.cell)));
}

// Most faces of a fine mesh lie in cells that others have taken, which their boxes show far sooner than their rows.
bool isTakenAround(const Mask& mask, const Triangle& triangle, float margin) {
    const glm::ivec2 first = glm::max(glm::min(glm::min(triangle[0], triangle[1]), triangle[2]) - margin, 0.0f);
    const glm::ivec2 last = glm::max(glm::max(triangle[0], triangle[1]), triangle[2]) + margin;
    for (int y = first.y; y <= std::min(last.y, mask.height - 1); ++y) {
        for (int x = first.x; x <= std::min(last.x, mask.width - 1); ++x) {
            if (mask.at(x, y) == 0) return false;
        }
    }
    return true;
}

Mask rasterize(const Geometry& geometry, const Chart& chart, const Grid& grid) {
    const glm::ivec2 size = cellsAcross(chart, grid);
    if (size.y == 1) return {size.x, size.y, 1};

    Mask mask(size.x, size.y);
    const auto cell = static_cast<float>(grid.cell);
    const float margin = grid.margin() / cell;
    const FootprintSpace space(chart, grid);
    for (const Index index : chart.faces) {
        const Triangle& shape = geometry.faces[index].uvs;
        const Triangle triangle{space.place(shape[0], 0) / cell, space.place(shape[1], 0) / cell,
                                space.place(shape[2], 0) / cell};
        if (isTakenAround(mask, triangle, margin)) continue;
        forEachRow(triangle, margin, {0, 0}, size,
                   [&](int y, int first, int last) { std::fill_n(&mask.at(first, y), last - first + 1, 1); });
    }
    return mask;
}

Mask quarterTurn(const Mask& mask) {
    Mask turned(mask.height, mask.width);
    for (int y = 0; y < mask.height; ++y) {
        for (int x = 0; x < mask.width; ++x) turned.at(mask.height - 1 - y, x) = mask.at(x, y);
    }
    return turned;
}

Footprint runsOf(const Mask& mask) {
    Footprint footprint{.size = {mask.width, mask.height}};
    for (int y = 0; y < mask.height; ++y) {
        for (int x = 0; x < mask.width; ++x) {
            if (mask.at(x, y) == 0) continue;
            if (x == 0 || mask.at(x - 1, y) == 0) footprint.runs.push_back({y, x, 0});
            ++footprint.runs.back().length;
            ++footprint.cells;
        }
    }
    std::ranges::stable_sort(footprint.runs, std::greater(), &Footprint::Run::length);
    return footprint;
}

}  // namespace

Footprints footprintsOf(const Geometry& geometry, const Chart& chart, const Grid& grid) {
    Mask mask = rasterize(geometry, chart, grid);
    Footprints footprints{runsOf(mask)};
    const bool isRectangle = footprints[0].cells == mask.width * mask.height;
    const std::size_t turns = !isRectangle ? 4 : mask.width != mask.height ? 2 : 1;
    while (footprints.size() < turns) {
        mask = quarterTurn(mask);
        footprints.push_back(runsOf(mask));
    }
    return footprints;
}

FootprintSpace::FootprintSpace(const Chart& chart, const Grid& grid)
    : middle_(chart.size / 2.0f), box_(cellsAcross(chart, grid) * grid.cell), density_(1 / chart.texelSize) {}

}  // namespace sconce::baking
