#pragma once

#include "bake/texels/texels.hpp"

namespace sconce::baking {

/// A square of a page, and the faces that touch it.
struct Tile {
    Index page = 0;
    glm::ivec2 corner{0};
    std::vector<Index> faces;
};

std::vector<Tile> binIntoTiles(const Geometry& geometry, const Atlas& atlas);

/// The tile's texels. Those that a face touches have all of their sites, and the rest have none.
Image<Texel> rasterizeSites(const Geometry& geometry, const Atlas& atlas, const Tile& tile);

/// Fills the texel's empty sites with copies of the others. False if it has none to copy.
bool repeatSites(Texel& texel);

}  // namespace sconce::baking
