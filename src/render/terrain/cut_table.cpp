#include "render/terrain/cut_table.hpp"

namespace sconce::render {

CutTable::CutTable(const LightmapCuts& cuts, int pageSide)
    : tilesPerUv_(static_cast<float>(pageSide) / LightmapCuts::kTileTexels),
      tilesAcross_(pageSide / LightmapCuts::kTileTexels + 1) {
    constexpr int kWidth = 1024;
    const int firstNode = tilesAcross_ * tilesAcross_ / 4 + 1;
    HdrImage table(kWidth, (firstNode + static_cast<int>(cuts.nodes.size())) / kWidth + 1, glm::vec4(0));
    for (const LightmapCuts::Tile& tile : cuts.tiles) {
        const int place = tile.place.y * tilesAcross_ + tile.place.x;
        table.pixels[place / 4][place % 4] = static_cast<float>(firstNode + tile.root);
    }
    for (std::size_t i = 0; i < cuts.nodes.size(); ++i) {
        const LightmapCuts::Node& node = cuts.nodes[i];
        table.pixels[firstNode + i] = {node.vector, node.distance, node.behind == 0 ? 0 : firstNode + node.behind};
    }
    table_ = gpu::Texture::forTable(table);
}

void CutTable::bind(const gpu::Program& program) const {
    program.set("uCutTable", table_, {.nearest = true, .mips = false});
    program.set("uCutTiles", glm::vec2(tilesPerUv_, tilesAcross_));
}

}  // namespace sconce::render
