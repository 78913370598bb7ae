#include "bake/unwrap/cutting/terrain_page.hpp"

#include <algorithm>
#include <cassert>
#include <map>
#include <utility>

#include "bake/run/workers.hpp"
#include "core/polygon.hpp"

namespace sconce::baking {
namespace {

constexpr Grid kTerrainGrid{.cell = 4, .mips = 3};
constexpr float kMapMargin = 2;  // The grid's.
constexpr int kTile = LightmapCuts::kTileTexels;
constexpr int kSlot = kTile + 4;         // A piece with its gutter. It is whole blocks of both BC and ASTC.
constexpr float kCutTolerance = 0.002f;  // In texels.

glm::vec2 flat(const glm::vec3& position) {
    return {position.x, position.z};
}

float terrainTexel(const glm::vec2& size, int mapSide) {
    return std::max(size.x, size.y) / (static_cast<float>(mapSide - mapSide % kTerrainGrid.cell) - 2 * kMapMargin);
}

/// Whether `test` holds for any of the squares, `side` wide, that the box around a face touches.
template <class Place, class Test>
bool anySquareUnder(const Geometry& geometry, const Face& face, const Place& place, float side, const Test& test) {
    Bounds box;
    for (int k = 0; k < 3; ++k) box.add(glm::vec3(place(geometry.corner(face, k)) / side, 0));
    for (int y = static_cast<int>(box.min.y); y <= static_cast<int>(box.max.y); ++y) {
        for (int x = static_cast<int>(box.min.x); x <= static_cast<int>(box.max.x); ++x) {
            if (test(x, y)) return true;
        }
    }
    return false;
}

// Most ground has nothing on it, and is spared the search for walls.
std::vector<Index> facesUnderObjects(const Geometry& geometry, const Chart& chart) {
    constexpr int kSquares = 256;
    const auto place = [&](const glm::vec3& position) {
        return glm::clamp(flat(position + geometry.origin) / chart.size + 0.5f, 0.0f, 0.9999f);
    };
    Image<std::uint8_t> built(kSquares, kSquares);
    for (const Face& face : geometry.faces) {
        if (face.instance == geometry.terrain) continue;
        anySquareUnder(geometry, face, place, 1.0f / kSquares, [&](int x, int y) {
            built.at(x, y) = 1;
            return false;
        });
    }
    std::vector<Index> faces;
    std::ranges::copy_if(chart.faces, std::back_inserter(faces), [&](Index face) {
        return anySquareUnder(geometry, geometry.faces[face], place, 1.0f / kSquares,
                              [&](int x, int y) { return built.at(x, y) != 0; });
    });
    return faces;
}

/// The charts behind a line and before it. One is `kNone` if the line misses.
std::array<Index, 2> cutInTwo(Cutter& cutter, const Geometry& geometry, const Atlas& atlas, Index chart,
                              const Cutter::Field& field) {
    if (const std::optional<Index> before = cutter.cut(chart, field, kCutTolerance)) return {chart, *before};
    const Face& face = geometry.faces[atlas.charts[chart].faces[0]];
    if (field(face, 0) + field(face, 1) + field(face, 2) <= 0) return {chart, kNone};
    return {kNone, chart};
}

// In texels. A wall's crossings are at most one apart, so one that only clips a tile's corner has one this near.
constexpr float kTileSurround = 1.25f;
constexpr float kThinnestPiece = 0.004f;

constexpr int kMostCutsInTurn = 16;  // Each is a read of a texture, for the pixels of that tile.

using PieceOutline = std::vector<glm::vec3>;

PieceOutline sideOf(const PieceOutline& outline, const Crossing& wall, float side) {
    return clipPolygon(outline, [&](const glm::vec3& corner) { return side * heightAbove(wall, corner); });
}

CutTree planTile(const PieceOutline& outline, std::vector<Crossing> crossings, float searchTexel, int depth) {
    while (const std::optional<Crossing> wall = takeLongestWall(crossings, searchTexel)) {
        const auto reaches = [&](float side) {
            return std::ranges::any_of(
                outline, [&](const glm::vec3& corner) { return side * heightAbove(*wall, corner) > kThinnestPiece; });
        };
        if (!reaches(-1) || !reaches(1) || depth == kMostCutsInTurn) continue;
        std::vector<Crossing> before = takeThoseBefore(*wall, crossings);
        return {*wall,
                {planTile(sideOf(outline, *wall, -1), std::move(crossings), searchTexel, depth + 1),
                 planTile(sideOf(outline, *wall, 1), std::move(before), searchTexel, depth + 1)}};
    }
    return {};
}

// The tiles that walls stand on or beside, on ground that runs from `least` to `most`. All of it is flat and in the
// page's texels: X is across, Z is down, and Y is 0. `searchTexel` is the size by which the crossings were found.
std::vector<CutTile> planCuts(std::span<const Crossing> crossings, const glm::vec2& least, const glm::vec2& most,
                              float searchTexel) {
    constexpr float kSide = kTile;
    std::map<std::pair<int, int>, std::vector<Crossing>> byTile;
    for (const Crossing& crossing : crossings) {
        const glm::vec2 middle =
            glm::vec2(crossing.entry.x + crossing.exit.x, crossing.entry.z + crossing.exit.z) / 2.0f;
        const glm::ivec2 first(glm::max(middle - kTileSurround, least) / kSide);
        const glm::ivec2 last(glm::min(middle + kTileSurround, most - kThinnestPiece) / kSide);
        for (int y = first.y; y <= last.y; ++y) {
            for (int x = first.x; x <= last.x; ++x) byTile[{y, x}].push_back(crossing);
        }
    }

    // A tile that a wall runs along is not divided, but it too gets texels of its own, apart from the next tile's.
    std::vector<CutTile> tiles;
    for (auto& [rowAndColumn, near] : byTile) {
        if (std::vector<Crossing> copy = near; !takeLongestWall(copy, searchTexel)) continue;
        const glm::ivec2 place(rowAndColumn.second, rowAndColumn.first);
        const glm::vec2 a = glm::max(glm::vec2(place) * kSide, least), b = glm::min(glm::vec2(place + 1) * kSide, most);
        const PieceOutline outline{{a.x, 0, a.y}, {b.x, 0, a.y}, {b.x, 0, b.y}, {a.x, 0, b.y}};
        tiles.push_back({place, planTile(outline, std::move(near), searchTexel, 0)});
    }
    return tiles;
}

}  // namespace

void chartTerrain(Geometry& geometry, int side, Atlas& atlas) {
    assert(geometry.terrain != kNone && geometry.scene->terrain);
    const auto index = static_cast<Index>(atlas.charts.size());
    Chart& chart = atlas.charts.emplace_back(Chart{.size = geometry.scene->terrain->size});
    chart.texelSize = terrainTexel(chart.size, side);
    for (Index i = 0; i < geometry.faces.size(); ++i) {
        Face& face = geometry.faces[i];
        if (face.instance != geometry.terrain) continue;
        for (int k = 0; k < 3; ++k) face.uvs[k] = geometry.vertices.uvs[0][face.vertices[k]] * chart.size;
        face.chart = index;
        chart.faces.push_back(i);
        chart.area += geometry.area(face);
    }
}

void TerrainPage::findWalls(const Tracer& tracer, float wallTexel) {
    const Chart& chart = atlas_.charts[chart_];
    searchTexel_ = std::clamp(wallTexel, chart.texelSize / 8, chart.texelSize / 2);  // A hut may be one texel wide.
    const std::vector<Index> faces = facesUnderObjects(geometry_, chart);
    const WallSearch search{searchTexel_, thickestWall(kTerrainGrid) * chart.texelSize, 2 * searchTexel_};
    crossings_ = parallelJoin(faces.size(), [&](std::size_t i) {
        return findCrossings(tracer, atlas_.charts, {&faces[i], 1}, search);
    });
}

glm::vec2 TerrainPage::onMap(const glm::vec3& position) const {
    return (flat(position) + (flat(geometry_.origin) + geometry_.scene->terrain->size / 2.0f)) / texel_ + kMapMargin;
}

// The line along which the wall meets the ground.
Crossing TerrainPage::onMap(const Crossing& crossing) const {
    const auto lift = [](const glm::vec2& point) { return glm::vec3(point.x, 0, point.y); };
    const glm::vec2 along = flat(glm::cross(crossing.up, crossing.normal));
    Crossing line = crossing;
    line.entry = lift(onMap(crossing.entry + crossing.toFoot));
    line.exit = lift(onMap(crossing.exit + crossing.toFoot));
    line.normal = normalizeOr(lift({-along.y, along.x}), {1, 0, 0});
    line.length /= texel_;
    return line;
}

// Returns whether the pieces fit beside the map.
bool TerrainPage::plan(int side, int mapSide) {
    side_ = side - side % kTerrainGrid.cell;
    texel_ = terrainTexel(geometry_.scene->terrain->size, mapSide);
    const glm::vec2 most = geometry_.scene->terrain->size / texel_ + kMapMargin;
    std::vector<Crossing> lines;
    for (const Crossing& crossing : crossings_) lines.push_back(onMap(crossing));
    tiles_ = planCuts(lines, glm::vec2(kMapMargin), most, searchTexel_ / texel_);

    slots_.clear();
    const glm::vec2 end = most + (kMapMargin - kCutTolerance);
    for (int y = 0; y + kSlot <= side_; y += kSlot) {
        for (int x = 0; x + kSlot <= side_; x += kSlot) {
            if (glm::any(glm::greaterThanEqual(glm::vec2(x, y), end))) slots_.emplace_back(x, y);
        }
    }
    std::size_t pieces = 0;
    for (const CutTile& tile : tiles_) pieces += tile.tree.pieceCount();
    return pieces <= slots_.size();
}

void TerrainPage::cut(Cutter& cutter, int side, int largestSide) {
    int pageSide = side, mapSide = side;
    while (!plan(pageSide, mapSide)) {
        const int step = std::max(kTerrainGrid.cell, mapSide / 32);
        if (pageSide < largestSide) {
            pageSide = std::min(pageSide + step, largestSide);
        } else if (mapSide - step >= std::max(side / 4, kSlot)) {
            mapSide -= step;
        } else {
            crossings_.clear();
            pageSide = mapSide = side;
        }
    }
    atlas_.charts[chart_].texelSize = texel_;
    if (tiles_.empty()) return;
    const Index near = takeFacesOnTiles();
    isolateTiles(cutter, near, tiles_, {0, 0}, glm::ivec2(side_ / kTile));
    keepOnlyPieces(near);
}

// Moves them to a new chart, so that no cut has to go through all of the ground.
Index TerrainPage::takeFacesOnTiles() {
    Image<std::uint8_t> taken(side_ / kTile + 1, side_ / kTile + 1);
    for (const CutTile& tile : tiles_) taken.at(tile.place.x, tile.place.y) = 1;
    const auto near = static_cast<Index>(atlas_.charts.size());
    atlas_.charts.push_back({.texelSize = texel_});
    std::erase_if(atlas_.charts[chart_].faces, [&](Index index) {
        const bool onTile = anySquareUnder(
            geometry_, geometry_.faces[index], [&](const glm::vec3& position) { return onMap(position); }, kTile,
            [&](int x, int y) { return taken.at(x, y) != 0; });
        if (!onTile) return false;
        geometry_.faces[index].chart = near;
        atlas_.charts[near].faces.push_back(index);
        return true;
    });
    return near;
}

// Halves the chart, which lies on the tiles from `first` to `last`, until each of `tiles` is alone.
void TerrainPage::isolateTiles(Cutter& cutter, Index chart, std::span<CutTile> tiles, glm::ivec2 first,
                               glm::ivec2 last) {
    if (tiles.empty() || chart == kNone) return;
    if (first == last) {
        LightmapCuts& cuts = atlas_.terrainCuts;
        cuts.tiles.push_back({first, static_cast<int>(cuts.nodes.size())});
        cuts.nodes.emplace_back();
        return cutTile(cutter, chart, first, tiles[0].tree, cuts.tiles.back().root);
    }
    const int axis = last.x - first.x > last.y - first.y ? 0 : 1;
    glm::ivec2 lastBehind = last, firstBefore = first;
    lastBehind[axis] = (first[axis] + last[axis]) / 2;
    firstBefore[axis] = lastBehind[axis] + 1;
    const auto [behind, before] = cutInTwo(cutter, geometry_, atlas_, chart, [&](const Face& face, int corner) {
        return onMap(geometry_.corner(face, corner))[axis] - static_cast<float>(firstBefore[axis] * kTile);
    });
    const auto middle = std::stable_partition(
        tiles.begin(), tiles.end(), [&](const CutTile& tile) { return tile.place[axis] <= lastBehind[axis]; });
    isolateTiles(cutter, behind, {tiles.begin(), middle}, first, lastBehind);
    isolateTiles(cutter, before, {middle, tiles.end()}, firstBefore, last);
}

void TerrainPage::cutTile(Cutter& cutter, Index chart, const glm::ivec2& tile, const CutTree& tree, int node) {
    if (tree.sides.empty()) return pieces_.push_back({chart, tile, node});
    const auto [behind, before] = cutInTwo(cutter, geometry_, atlas_, chart, [&](const Face& face, int corner) {
        const glm::vec2 point = onMap(geometry_.corner(face, corner));
        return heightAbove(tree.wall, {point.x, 0, point.y});
    });
    if (behind == kNone || before == kNone)
        return cutTile(cutter, chart, tile, tree.sides[behind == kNone ? 1 : 0], node);

    std::vector<LightmapCuts::Node>& nodes = atlas_.terrainCuts.nodes;
    const auto first = static_cast<int>(nodes.size());
    nodes[node] = {flat(tree.wall.normal), -heightAbove(tree.wall, glm::vec3(0)) / static_cast<float>(side_), first};
    nodes.resize(nodes.size() + 2);
    cutTile(cutter, behind, tile, tree.sides[0], first);
    cutTile(cutter, before, tile, tree.sides[1], first + 1);
}

// What was cut off around the tiles goes back to the planar map.
void TerrainPage::keepOnlyPieces(Index firstNewChart) {
    std::vector<Chart> kept;
    for (Piece& piece : pieces_) {
        kept.push_back(std::exchange(atlas_.charts[piece.chart], {}));
        piece.chart = firstNewChart + static_cast<Index>(kept.size() - 1);
        for (const Index face : kept.back().faces) geometry_.faces[face].chart = piece.chart;
    }
    for (const Chart& rest : std::span(atlas_.charts).subspan(firstNewChart)) {
        for (const Index face : rest.faces) {
            geometry_.faces[face].chart = chart_;
            atlas_.charts[chart_].faces.push_back(face);
        }
    }
    if (atlas_.charts[chart_].faces.empty()) {  // Walls stand on every tile, and no chart may be empty.
        atlas_.charts[chart_] = std::move(kept.back());
        kept.pop_back();
        pieces_.back().chart = chart_;
        for (const Index face : atlas_.charts[chart_].faces) geometry_.faces[face].chart = chart_;
    }
    atlas_.charts.resize(firstNewChart);
    std::ranges::move(kept, std::back_inserter(atlas_.charts));
}

void TerrainPage::add() {
    const int cells = side_ / kTerrainGrid.cell;
    Page page{side_, kTerrainGrid, false, atlas_.addressCount(), Image<Index>(cells, cells, chart_)};
    const glm::vec2 texels = geometry_.scene->terrain->size / texel_;
    const auto place = [&](Chart& chart, const glm::vec2& shift) {
        chart.page = static_cast<Index>(atlas_.pages.size());
        for (const Index index : chart.faces) {
            Face& face = geometry_.faces[index];
            for (int k = 0; k < 3; ++k)
                face.uvs[k] = geometry_.vertices.uvs[0][face.vertices[k]] * texels + kMapMargin + shift;
        }
    };
    place(atlas_.charts[chart_], {0, 0});
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
        const glm::vec2 shift = glm::vec2(slots_[i] - pieces_[i].tile * kTile) + kMapMargin;
        place(atlas_.charts[pieces_[i].chart], shift);
        atlas_.terrainCuts.nodes[pieces_[i].node].vector = shift / static_cast<float>(side_);
        constexpr int kSlotCells = kSlot / kTerrainGrid.cell;
        const glm::ivec2 first = slots_[i] / kTerrainGrid.cell;
        for (int y = 0; y < kSlotCells; ++y)
            std::fill_n(&page.owners.at(first.x, first.y + y), kSlotCells, pieces_[i].chart);
    }
    atlas_.terrainRect = glm::vec4(texels, glm::vec2(kMapMargin)) / static_cast<float>(side_);
    atlas_.pages.push_back(std::move(page));
}

}  // namespace sconce::baking
