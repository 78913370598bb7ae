#pragma once

#include "bake/unwrap/walls.hpp"

// Plans `LightmapCuts`. All of it is flat and in the page's texels: X is across, Z is down, and Y is 0.

namespace sconce::baking {

/// A wall and the pieces on its two sides, or else one piece.
struct CutTree {
    Crossing wall{};
    std::vector<CutTree> sides;  ///< Behind the wall, and before it.

    std::size_t pieceCount() const { return sides.empty() ? 1 : sides[0].pieceCount() + sides[1].pieceCount(); }
};

struct CutTile {
    glm::ivec2 place;
    CutTree tree;
};

/// The tiles that walls stand on or beside, on ground that runs from `least` to `most`.
/// `searchTexel` is the size of the texels by which the crossings were found.
std::vector<CutTile> planCuts(std::span<const Crossing> crossings, const glm::vec2& least, const glm::vec2& most,
                              float searchTexel);

}  // namespace sconce::baking
