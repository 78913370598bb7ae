#pragma once

#include <span>

#include "sconce/baked_light.hpp"

namespace sconce {

/// Adds a tile, times `weight`, to the pixels that it covers. The image begins at texel `corner` of the tile's mip.
void addTile(const LayerTile& tile, const glm::vec3& weight, HdrImage& image, const glm::ivec2& corner = {0, 0});

/// One layer's light on one page, as a sparse mipmap. Where a mip has no tile, it takes the next mip, enlarged, so
/// smooth light needs tiles only in the last. Where that has none either, it is black.
class LayerImage {
public:
    /// Takes those of the tiles that lie on `page`, and points into them.
    LayerImage(std::span<const LayerTile> tiles, int page, const glm::ivec2& size, int mipCount);

    /// A rectangle of a mip, or an empty image if no tile reaches it. Beyond the page, the texels at its edge repeat.
    /// A mip past the last keeps one texel of each square, since averages would mix the charts.
    HdrImage read(int mip, const glm::ivec2& corner, const glm::ivec2& size) const;

    bool empty() const { return tiles_.empty(); }

private:
    using Entry = std::pair<std::uint64_t, const LayerTile*>;

    HdrImage readInside(int mip, const glm::ivec2& corner, const glm::ivec2& size) const;

    glm::ivec2 size_;
    int lastMip_;
    std::vector<Entry> tiles_;  ///< By mip, row and column.
};

}  // namespace sconce
