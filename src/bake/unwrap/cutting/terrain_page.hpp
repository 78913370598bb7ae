#pragma once

#include "bake/trace/tracer.hpp"
#include "bake/unwrap/cutting/walls.hpp"

// However coarsely it is drawn, a terrain reads one planar map, so it is one chart, on a page of its own. Only the
// tiles that walls stand on are taken out of it and cut, as `LightmapCuts` describes.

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

/// Adds the terrain's chart, as it would lie on a page of at most `side` texels.
void chartTerrain(Geometry& geometry, int side, Atlas& atlas);

class TerrainPage {
public:
    /// The terrain's chart must be the atlas's last.
    TerrainPage(Geometry& geometry, Atlas& atlas)
        : geometry_(geometry), atlas_(atlas), chart_(static_cast<Index>(atlas.charts.size() - 1)) {}

    /// No face may have been cut yet. `wallTexel` is about the size of the walls' own texels.
    void findWalls(const Tracer& tracer, float wallTexel);

    /// Makes a chart of each piece. For the room that they need, the page grows from `side` up to `largestSide`,
    /// and after that the planar map shrinks.
    void cut(Cutter& cutter, int side, int largestSide);

    /// Makes the page the atlas's last, and places the faces on it.
    void add();

private:
    struct Piece {
        Index chart;
        glm::ivec2 tile;
        int node;
    };

    bool plan(int side, int mapSide);
    glm::vec2 onMap(const glm::vec3& position) const;
    Crossing onMap(const Crossing& crossing) const;
    Index takeFacesOnTiles();
    void isolateTiles(Cutter& cutter, Index chart, std::span<CutTile> tiles, glm::ivec2 first, glm::ivec2 last);
    void cutTile(Cutter& cutter, Index chart, const glm::ivec2& tile, const CutTree& tree, int node);
    void keepOnlyPieces(Index firstNewChart);

    Geometry& geometry_;
    Atlas& atlas_;
    Index chart_;
    float searchTexel_ = 0;
    std::vector<Crossing> crossings_;

    int side_ = 0;
    float texel_ = 0;
    std::vector<CutTile> tiles_;
    std::vector<glm::ivec2> slots_;  ///< The free squares of the page, by their least texels.
    std::vector<Piece> pieces_;
};

}  // namespace sconce::baking
