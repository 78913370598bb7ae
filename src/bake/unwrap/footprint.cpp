#include "bake/unwrap/footprint.hpp"

#include <algorithm>

#include "bake/raster.hpp"

namespace sconce::baking {
namespace {

using Mask = Image<std::uint8_t>;

glm::ivec2 cellsAcross(const Chart& chart, const Grid& grid) {
    const glm::vec2 texels = chart.size / chart.texelSize + 2 * grid.margin();
    return glm::ivec2(glm::ceil(texels / static_cast<float>(grid.cell)));
}

Mask rasterize(const Geometry& geometry, const Chart& chart, const Grid& grid) {
    const glm::ivec2 size = cellsAcross(chart, grid);
    if (size.y == 1) return {size.x, size.y, 1};

    Mask mask(size.x, size.y);
    const auto cell = static_cast<float>(grid.cell);
    const float margin = grid.margin() / cell;
    for (const Index index : chart.faces) {
        Triangle triangle = geometry.faces[index].uvs;
        for (glm::vec2& corner : triangle) corner = placeInFootprint(corner, chart, grid, 0) / cell;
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

glm::vec2 placeInFootprint(const glm::vec2& uv, const Chart& chart, const Grid& grid, int turns) {
    glm::vec2 box = cellsAcross(chart, grid) * grid.cell;
    glm::vec2 place = (uv - chart.size / 2.0f) / chart.texelSize + box / 2.0f;
    for (int i = 0; i < turns; ++i) {
        place = {box.y - place.y, place.x};
        box = {box.y, box.x};
    }
    return place;
}

}  // namespace sconce::baking
