#include "bake/unwrap/terrain_page.hpp"

namespace sconce::baking {

Page chartTerrain(Geometry& geometry, int side, Atlas& atlas) {
    constexpr Grid kGrid{.cell = 4, .mips = 3};
    const int cells = side / kGrid.cell;
    const auto index = static_cast<Index>(atlas.charts.size());
    Page page{.side = cells * kGrid.cell, .grid = kGrid, .owners = Image<Index>(cells, cells, index)};

    Chart& chart = atlas.charts.emplace_back(Chart{.size = geometry.scene->terrain->size});
    chart.texelSize = std::max(chart.size.x, chart.size.y) / (static_cast<float>(page.side) - 2 * kGrid.margin());
    const glm::vec2 texels = chart.size / chart.texelSize;
    atlas.terrainRect = glm::vec4(texels, glm::vec2(kGrid.margin())) / static_cast<float>(page.side);
    for (Index i = 0; i < geometry.faces.size(); ++i) {
        Face& face = geometry.faces[i];
        if (face.instance != geometry.terrain) continue;
        for (int k = 0; k < 3; ++k) face.uvs[k] = geometry.vertices.uvs[0][face.vertices[k]] * texels + kGrid.margin();
        face.chart = index;
        chart.faces.push_back(i);
        chart.area += geometry.area(face);
    }
    return page;
}

void addTerrainPage(Page page, Atlas& atlas) {
    page.firstAddress = atlas.addressCount();
    atlas.charts[page.owners.at(0, 0)].page = static_cast<Index>(atlas.pages.size());
    atlas.pages.push_back(std::move(page));
}

}  // namespace sconce::baking
