#include <gtest/gtest.h>

#include "formats/interchange/assembly/terrain_pieces.hpp"
#include "grounds.hpp"
#include "scene/terrain/terrain_mesh.hpp"

namespace sconce::test {
namespace {

TEST(ExportedTerrain, EachPieceOfACutTileReadsItsOwnTexels) {
    Mesh mesh = terrainMesh(groundScene({4, 4}, {32, 32}, hills), 4);
    mesh.lightmapUvs = mesh.uvs[0];
    // A wall crosses the second tile of the second row, a quarter of the way along it.
    const LightmapCuts cuts{.tiles = {{.place = {1, 1}}},
                            .nodes = {{{1, 0}, 10.0f / 32, 1}, {.vector = {1, 0}}, {.vector = {2, 0}}}};
    followLightmapCuts(mesh, cuts, 32);

    std::array<float, 3> areaByShift{};
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](int k) { return mesh.positions[mesh.indices[i + k]]; };
        const float shift = mesh.lightmapUvs[mesh.indices[i]].x - mesh.uvs[0][mesh.indices[i]].x;
        areaByShift.at(std::lround(shift)) += glm::cross(corner(1) - corner(0), corner(2) - corner(0)).y / 2;
    }
    EXPECT_NEAR(areaByShift[0], 32 * 32 - 8 * 8, 0.01f);
    EXPECT_NEAR(areaByShift[1], 2 * 8, 0.01f);
    EXPECT_NEAR(areaByShift[2], 6 * 8, 0.01f);
}

}  // namespace
}  // namespace sconce::test
