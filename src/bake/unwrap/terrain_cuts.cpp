#include "bake/unwrap/terrain_cuts.hpp"

#include <algorithm>
#include <map>

#include "core/polygon.hpp"

namespace sconce::baking {
namespace {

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

}  // namespace

std::vector<CutTile> planCuts(std::span<const Crossing> crossings, const glm::vec2& least, const glm::vec2& most,
                              float searchTexel) {
    constexpr auto kSide = static_cast<float>(LightmapCuts::kTileTexels);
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

}  // namespace sconce::baking
