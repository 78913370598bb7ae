#include <map>

#include <gtest/gtest.h>

#include "assets/terrain/terrain_grid.hpp"
#include "grounds.hpp"
#include "render/terrain/patch_mesh.hpp"

namespace sconce::test {
namespace {

using render::kPatchCells;
using render::PatchMesh;

constexpr int kRows = 720;

// Not a power of two, and with a spike on a border between patches of every size.
Terrain spikedHills() {
    Terrain terrain = *groundScene({301, 210}, {900, 627}, hills).terrain;
    terrain.heights.at(128, 77) += 60;
    return terrain;
}

// So wide that it culls nothing below it, but as sharp as a view of 60 degrees.
void buildFrom(PatchMesh& mesh, const glm::vec3& eye, float budget = 1e6f) {
    constexpr float kTangent = 1000;
    const glm::mat3 down({1, 0, 0}, {0, 0, -1}, {0, 1, 0});
    mesh.build(render::Viewpoint::perspective(eye, down, glm::vec2(kTangent)),
               static_cast<int>(kRows * kTangent / 0.577f), {.most = budget});
}

// The height at which each sample is drawn.
Image<float> drawnHeights(const PatchMesh& mesh, const Terrain& terrain) {
    const glm::ivec2 last = lastSampleOf(terrain);
    Image<float> drawn(last.x + 1, last.y + 1, NAN);
    for (const PatchMesh::Patch& patch : mesh.patches()) {
        for (int i = 0; i < kPatchCells * kPatchCells; ++i) {
            const glm::ivec2 cell(i % kPatchCells, i / kPatchCells);
            const glm::ivec2 from = patch.id.sampleAt(cell, last), to = patch.id.sampleAt(cell + 1, last);
            if (from.x == to.x || from.y == to.y) continue;
            const float* corner = &patch.heights[cell.y * (kPatchCells + 1) + cell.x];
            for (int z = from.y; z <= to.y; ++z) {
                for (int x = from.x; x <= to.x; ++x) {
                    drawn.at(x, z) =
                        heightInCell(corner[0], corner[1], corner[kPatchCells + 1], corner[kPatchCells + 2],
                                     float(x - from.x) / (to.x - from.x), float(z - from.y) / (to.y - from.y));
                }
            }
        }
    }
    return drawn;
}

float pixelsPerMetreAt(const Terrain& terrain, int index, const glm::vec3& eye) {
    const glm::vec2 xz = glm::vec2(index % terrain.heights.width, index / terrain.heights.width) * cellSizeOf(terrain) -
                         terrain.size / 2.0f;
    return kRows / (2 * 0.577f) / glm::distance(eye, {xz.x, terrain.heights.pixels[index], xz.y});
}

TEST(TerrainPatches, StayWithinTwoPixelsOfEverySampleWithFewerTrianglesFromAfar) {
    const Terrain terrain = spikedHills();
    PatchMesh mesh(terrain, 0);
    std::size_t nearer = std::numeric_limits<std::size_t>::max();
    for (const glm::vec3 eye : {glm::vec3(0, 150, 0), glm::vec3(-700, 150, 300), glm::vec3(200, 1500, -900)}) {
        buildFrom(mesh, eye);
        const Image<float> drawn = drawnHeights(mesh, terrain);
        for (int i = 0; i < drawn.width * drawn.height; ++i) {
            ASSERT_LT(std::abs(drawn.pixels[i] - terrain.heights.pixels[i]) * pixelsPerMetreAt(terrain, i, eye), 2);
        }
        EXPECT_LT(mesh.patches().size(), nearer);
        nearer = mesh.patches().size();
    }
}

TEST(TerrainPatches, DoNotPopAsTheySplit) {
    const Terrain terrain = *groundScene({129, 129}, {400, 400}, hills).terrain;
    PatchMesh mesh(terrain, 0);
    Image<float> before;
    std::map<std::size_t, int> patchCounts;
    for (glm::vec3 eye(1800, 200, 100); eye.x > 400; eye.x *= 0.992f) {
        buildFrom(mesh, eye);
        ++patchCounts[mesh.patches().size()];
        const Image<float> now = drawnHeights(mesh, terrain);
        float worst = 0;
        for (int i = 0; i < before.width * before.height; ++i) {
            worst = std::max(worst, std::abs(now.pixels[i] - before.pixels[i]) * pixelsPerMetreAt(terrain, i, eye));
        }
        ASSERT_LT(worst, 0.15f) << eye.x;
        before = now;
    }
    EXPECT_GT(patchCounts.size(), 3U);
}

TEST(TerrainPatches, KeepNearTheirBudgetOnNoise) {
    const Terrain noise =
        *groundScene({1025, 1025}, {1000, 1000}, [](float x, float z) { return 9 * std::sin(x * z); }).terrain;
    PatchMesh mesh(noise, 0);
    buildFrom(mesh, {0, 400, 0}, 300);
    EXPECT_NEAR(mesh.patches().size(), 400, 150);
}

// Every edge that is not on the floor belongs to an even number of triangles, bit for bit.
TEST(TerrainPatches, FormAClosedSurfaceWithTheirSeamsAndWalls) {
    const Terrain terrain = spikedHills();
    PatchMesh mesh(terrain, 0);
    const glm::vec3 eye(-300, 200, 900);
    buildFrom(mesh, eye);
    ASSERT_FALSE(mesh.seams().empty());

    using Point = std::array<float, 3>;
    std::map<std::pair<Point, Point>, int> edges;
    const auto addTriangle = [&](const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
        for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) {
            const Point first{from.x, from.y, from.z}, second{to.x, to.y, to.z};
            if (from != to && std::max(from.y, to.y) > -eye.y) ++edges[std::minmax(first, second)];
        }
    };
    std::vector<glm::vec3> vertices;
    for (const PatchMesh::Patch& patch : mesh.patches()) mesh.appendVertices(patch, vertices);
    const std::vector<std::uint32_t> strip = render::patchStrips(mesh.patches().size());
    for (std::size_t i = 2; i < strip.size(); ++i)
        addTriangle(vertices[strip[i - 2]], vertices[strip[i - 1]], vertices[strip[i]]);
    for (const std::vector<glm::vec3>& list : {mesh.seams(), mesh.walls()}) {
        for (std::size_t i = 0; i < list.size(); i += 3) addTriangle(list[i], list[i + 1], list[i + 2]);
    }
    EXPECT_EQ(std::count_if(edges.begin(), edges.end(), [](const auto& edge) { return edge.second % 2 == 1; }), 0);
}

}  // namespace
}  // namespace sconce::test
