#include <map>
#include <span>

#include "assets/meshes/weld.hpp"
#include "buildings.hpp"
#include "sconce/mesh_tools.hpp"

namespace sconce::test {
namespace {

// A bumpy ball of 20,480 triangles in the sun, seen from `distance`.
Scene boulder(float distance) {
    Mesh mesh = makeGeosphere(1, 5);
    for (glm::vec3& point : mesh.positions) point *= 1 + 0.05f * std::sin(6 * point.x) * std::sin(5 * point.y);
    makeSmoothNormals(mesh);
    Scene scene;
    addObject(scene, mesh, lambert(glm::vec3(0.7f)));
    scene.lights = {
        {.type = LightType::Directional, .intensity = 3, .direction = glm::normalize(glm::vec3(-1, -2, -2))}};
    scene.camera = {.position = {0, 0, distance}, .lookAt = {0, 0, 0}};
    return scene;
}

// How many more edges run from one place to another than run back, where those differ.
std::map<std::pair<std::uint32_t, std::uint32_t>, int> borderOf(std::span<const std::uint32_t> indices,
                                                                const std::vector<std::uint32_t>& places) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> edges;
    for (std::uint32_t i = 0; i < indices.size(); ++i) {
        const std::uint32_t from = places[indices[i]], to = places[indices[nextCorner(i)]];
        if (from != to) edges[std::minmax(from, to)] += from < to ? 1 : -1;
    }
    std::erase_if(edges, [](const auto& edge) { return edge.second == 0; });
    return edges;
}

TEST(DetailLevels, LeaveNoCracksAndChangeThePictureByLessThanAPixel) {
    const Scene level = quicklyBaked(boulder(4));
    const Mesh& mesh = level.meshes.at(0);
    const DrawPlan* plan = planOf(mesh);
    ASSERT_TRUE(plan != nullptr && plan->clusters.size() > 1);
    const std::vector<std::uint32_t> places = weldPositions(mesh.positions);
    std::span<const std::uint32_t> coarse = plan->indices;
    for (std::size_t depth = 1; !coarse.empty(); ++depth) {
        std::span<const std::uint32_t> fine = mesh.indices;
        for (const std::vector<DrawPlan::Level>& levels : plan->clusters) {
            const auto take = [](auto& rest, std::size_t count) {
                return std::exchange(rest, rest.subspan(3 * count)).first(3 * count);
            };
            const auto full = take(fine, levels[0].triangles);
            if (depth >= levels.size()) continue;
            EXPECT_EQ(borderOf(take(coarse, levels[depth].triangles), places), borderOf(full, places));
        }
    }

    Twins twins(level, withoutPlans(level));
    View view{.camera = level.camera, .size = {160, 160}, .show = Show::Lighting};
    const std::size_t near = twins.triangles(0, view);
    EXPECT_LT(2 * near, twins.triangles(1, view));
    EXPECT_LT(twins.differingPixels(view, 0.05f), 200);  // Its outline is 220 pixels long.
    EXPECT_EQ(twins.differingPixels(view, 1.5f), 0);
    view.size = {1600, 1600};
    view.camera.lookAt.x = 3;  // Spares the driver most of the pixels.
    EXPECT_GT(twins.triangles(0, view), near);
}

// Its shape is as simple as can be, so only what is on it shows that the vertices are needed.
TEST(DetailLevels, KeepTheVerticesThatColoursOrMapsNeed) {
    for (const bool painted : {false, true}) {
        constexpr int kSide = 16;
        Mesh floor;
        for (int i = 0; i < kSide * kSide; ++i)
            append(floor, makeQuad(glm::vec3(i % kSide, 0, i / kSide + 1) / 8.0f, {0.125f, 0, 0}, {0, 0, -0.125f}));
        floor.uvs[0].clear();
        for (const glm::vec3& point : floor.positions) {
            floor.uvs[0].emplace_back(point.x, point.z);
            if (painted)
                floor.colors.emplace_back(glm::vec3(0.5f + 0.5f * std::sin(9 * point.x) * std::sin(9 * point.z)), 1);
        }
        Scene scene;
        addObject(scene, floor);
        scene.camera = {.position = {1, 2, 1}, .lookAt = {1, 0, 1}};
        const Scene level = quicklyBaked(scene);
        Twins twins(level, withoutPlans(level));
        const View view{.camera = level.camera, .size = {64, 64}, .show = Show::Albedo};
        EXPECT_EQ(twins.differingPixels(view, 0.01f), 0);
        EXPECT_EQ(twins.triangles(0, view) < 200, !painted);
    }
}

TEST(DetailLevels, ManyPlacementsShareAFewDrawCalls) {
    Scene scene = boulder(1);
    scene.meshes[0] = makeGeosphere(0.4f, 4);
    scene.instances.resize(100, scene.instances[0]);
    for (int i = 0; i < 100; ++i) scene.instances[i].worldFromObject = placement(glm::vec3(i % 5 - 2, -1, -2 - i / 5));
    Stage stage(quicklyBaked(scene), {.size = {320, 180}});
    stage.renderer.drawOffscreen(stage.view);
    const FrameStatistics frame = stage.renderer.drawOffscreen(stage.view);
    EXPECT_LT(frame.drawCalls, 10);
    EXPECT_LT(frame.triangles, 100 * 5120 / 2);
}

}  // namespace
}  // namespace sconce::test
