// A bake after a small edit, against a fresh one.

#include <glm/ext/matrix_transform.hpp>

#include "../baked.hpp"
#include "bake/relight/packed_canvas.hpp"
#include "core/random.hpp"
#include "support/files.hpp"

namespace sconce::test {
namespace {

// A hall with a lamp, and a low sun through its open end, so that a crate casts one shadow near and one far.
Scene hallWith(const std::vector<glm::vec3>& crates) {
    Scene scene;
    addObject(scene, makeFloor({-8, -4}, {8, 4}), matte(0.6f));
    addObject(scene, insideOut(makeFloor({-8, -4}, {8, 4}, 4)), matte(0.6f));
    addObject(scene, makeQuad({-8, 0, -4}, {16, 0, 0}, {0, 4, 0}), matte(0.6f));
    addObject(scene, makeQuad({8, 0, 4}, {-16, 0, 0}, {0, 4, 0}), matte(0.6f));
    addObject(scene, makeQuad({8, 0, -4}, {0, 0, 8}, {0, 4, 0}), matte(0.6f));
    for (const glm::vec3& place : crates)
        addObject(scene, makeBox({-0.3f, 0, -0.3f}, {0.3f, 0.9f, 0.3f}), matte(0.3f),
                  glm::translate(glm::mat4(1), place));
    scene.lights = {{.type = LightType::Directional, .intensity = 2, .direction = {1, 0, 0}},
                    {.intensity = 20, .position = {0, 3, 0}}};
    scene.probeSettings.spacing = 2;
    return scene;
}

class TouchUp : public testing::Test {
protected:
    BakedLevel bakeAgain(const Scene& scene, Quality quality = Quality::Standard) {
        return bake(scene,
                    {.quality = quality, .atlas = 256, .samples = 32, .targets = {Target::Float}, .store = &store});
    }

    static BakedLevel bakeAfresh(const Scene& scene, Quality quality = Quality::Standard) {
        return bake(scene, {.quality = quality, .atlas = 256, .samples = 32, .targets = {Target::Float}});
    }

    // Over the floor and the far wall.
    static float meanDifference(const BakedLevel& a, const BakedLevel& b) {
        const LightMeter first(a), second(b);
        float sum = 0;
        for (int i = 0; i < 400; ++i) {
            const glm::vec2 u = (glm::vec2(i % 20, static_cast<int>(i / 20)) + 0.5f) / 20.0f;
            for (const auto& [point, facing] :
                 {std::pair(glm::vec3(16 * u.x - 8, 0, 8 * u.y - 4), kUp), {{8, 4 * u.x, 8 * u.y - 4}, {-1, 0, 0}}}) {
                sum +=
                    std::abs(first.at(point, facing) - second.at(point, facing)) / (second.at(point, facing) + 0.01f);
            }
        }
        return sum / 800;
    }

    TempFolder folder;
    FolderStore store{folder / "cache"};
};

TEST_F(TouchUp, AMovedAddedOrRemovedCrateRelightsLittleAndLeavesTheOtherChartsInPlace) {
    const BakedLevel first = bakeAgain(hallWith({{-2, 0, 1}}));
    EXPECT_EQ(first.report.relitShare, 1);
    for (const std::vector<glm::vec3>& crates : {std::vector<glm::vec3>{{2, 0, -2}}, {{2, 0, -2}, {-4, 0, 2}}, {}}) {
        SCOPED_TRACE(crates.size());
        const BakedLevel level = bakeAgain(hallWith(crates));
        EXPECT_LT(level.report.relitShare, 0.2f);
        for (std::size_t i = 0; i < 5; ++i)
            EXPECT_EQ(level.scene.meshes[i].lightmapUvs, first.scene.meshes[i].lightmapUvs);
        EXPECT_LT(meanDifference(level, bakeAfresh(hallWith(crates))), 0.015f);
    }
}

TEST_F(TouchUp, LeavesNoGhostOfAShadowNearOrFar) {
    const BakedLevel before = bakeAgain(hallWith({{-2, 0, 1}}));
    const BakedLevel after = bakeAgain(hallWith({{2, 0, -2}})), fresh = bakeAfresh(hallWith({{2, 0, -2}}));
    for (const auto& [point, facing] : {std::pair(glm::vec3(8, 0.5f, 1), glm::vec3(-1, 0, 0)),  // The sun's, 10 m off.
                                        {{8, 0.5f, -2}, {-1, 0, 0}},
                                        {{-2.7f, 0, 1.35f}, kUp},  // The lamp's.
                                        {{2.7f, 0, -2.7f}, kUp}}) {
        const float wanted = LightMeter(fresh).at(point, facing);
        EXPECT_GT(std::abs(LightMeter(before).at(point, facing) - wanted), 0.4f * wanted);
        EXPECT_WITHIN(LightMeter(after).at(point, facing), wanted, 0.06f) << point.x << " " << point.z;
    }
}

// Over the lamp, a sheet takes its light off the ceiling, which changes the bounced light of the whole hall.
TEST_F(TouchUp, FollowsAChangeThatReachesEverywhere) {
    bakeAgain(hallWith({}));
    Scene scene = hallWith({});
    addObject(scene, insideOut(makeFloor({-0.15f, -0.15f}, {0.15f, 0.15f}, 3.2f)), matte(0));
    const BakedLevel fresh = bakeAfresh(scene);
    ASSERT_GT(meanDifference(bakeAfresh(hallWith({})), fresh), 0.04f);
    EXPECT_LT(meanDifference(bakeAgain(scene), fresh), 0.015f);
}

TEST_F(TouchUp, ACrateThatIsPutOverALampTakesItsLightAway) {
    const BakedLevel before = bakeAgain(hallWith({}));
    Scene scene = hallWith({});
    addObject(scene, makeBox({-0.5f, 2.5f, -0.5f}, {0.5f, 3.5f, 0.5f}), matte(0.3f));
    const float wanted = LightMeter(bakeAfresh(scene)).at({3, 0, 0});
    EXPECT_LT(wanted, 0.2f * LightMeter(before).at({3, 0, 0}));
    EXPECT_WITHIN(LightMeter(bakeAgain(scene)).at({3, 0, 0}), wanted, 0.1f);
}

TEST_F(TouchUp, ANewLampOrEmitterLightsEverythingAgain) {
    Scene scene = hallWith({{-2, 0, 1}});
    bakeAgain(scene, Quality::Draft);
    scene.lights[1].intensity = 30;
    EXPECT_EQ(bakeAgain(scene, Quality::Draft).report.relitShare, 1);
    scene.materials.back().emission = glm::vec3(1);
    EXPECT_EQ(bakeAgain(scene, Quality::Draft).report.relitShare, 1);
}

TEST_F(TouchUp, AFinalBakeIsTheSameWhateverCameBefore) {
    bakeAgain(hallWith({{-2, 0, 1}}), Quality::Final);
    const Scene scene = hallWith({{2, 0, -2}});
    EXPECT_TRUE(bakeAgain(scene, Quality::Final).light[0].pixels == bakeAfresh(scene, Quality::Final).light[0].pixels);
}

TEST(PackedCanvas, KeepsLightOfAnyBrightnessAndLosesNoMoreASecondTime) {
    HdrImage light(16, 16);
    for (std::uint32_t i = 1; i < light.pixels.size(); ++i) {
        const auto channel = [&](int k) {
            return hash(i, k) % 8 == 0 ? 0 : std::exp2(60 * unitFloat(hash(i, k)) - 30);
        };
        light.pixels[i] = {channel(0), channel(1), channel(2), i % 2};
    }
    const baking::Canvas once = baking::unpackCanvas(baking::packCanvas({.light = {light}}));
    for (std::size_t i = 0; i < light.pixels.size(); ++i) {
        for (int k = 0; k < 4; ++k) EXPECT_WITHIN(once.light[0].pixels[i][k], light.pixels[i][k], 0.003f);
    }
    EXPECT_TRUE(baking::unpackCanvas(baking::packCanvas(once)).light[0].pixels == once.light[0].pixels);
}

}  // namespace
}  // namespace sconce::test
