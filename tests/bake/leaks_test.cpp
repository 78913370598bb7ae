// Light stays where it belongs, on every target and in every mip.

#include <glm/ext/matrix_transform.hpp>

#include "baked.hpp"
#include "core/math.hpp"

namespace sconce::test {
namespace {

void addDaylight(Scene& scene, const glm::vec3& direction) {
    scene.sky.color = glm::vec3(5);
    scene.lights = {
        {.type = LightType::Directional, .intensity = 30, .direction = glm::normalize(direction), .angle = 1}};
}

// The brightest light anywhere on an instance, edges and corners included.
float brightestOn(const LightMeter& meter, const BakedLevel& level, const Instance& instance) {
    constexpr int kSteps = 40;
    float most = 0;
    for (std::size_t first = 0; first < level.scene.meshes[instance.mesh].indices.size(); first += 3) {
        for (int a = 0; a <= kSteps; ++a) {
            for (int b = 0; a + b <= kSteps; ++b) {
                most = std::max(most, maxComponent(meter.onTriangle(instance, first,
                                                                    glm::vec3(a, b, kSteps - a - b) / float{kSteps})));
            }
        }
    }
    return most;
}

TEST(Leaks, AClosedRoomUnderTheSunIsBlackBesideALitChart) {
    for (const float far : {0.0f, 3000.0f}) {
        Scene scene;
        const glm::mat4 place = glm::translate(glm::mat4(1), {far, 0, far});
        addObject(scene, insideOut(makeBox({-1, 0, -1}, {1, 2, 1})), matte(0.9f), place);
        addObject(scene, makeFloor({2, -1}, {4, 1}), matte(0.9f), place);
        addDaylight(scene, {1, -1, 0});
        const BakedLevel level = bake(scene, quickly(128, kAllTargets));
        forEachMip(level, [&](const LightMeter& meter, int) {
            EXPECT_EQ(brightestOn(meter, level, level.scene.instances[0]), 0);
            EXPECT_WITHIN(meter.at({far + 3.9f, 0, far}), 5 + 30 / kPi / std::sqrt(2.0f), 0.1f);
        });
    }
}

TEST(Leaks, AHutOfSheetsIsBlackThoughItsFloorRunsOutside) {
    for (const bool doubleSided : {false, true}) {
        Scene scene;
        scene.camera.position = {0, 1, 0};
        addObject(scene, makeFloor({-3, -3}, {3, 3}), matte(0.8f));
        const glm::mat4 turn = glm::rotate(glm::mat4(1), 0.4f, kUp);
        const Mesh hut = makeBox({-1, -0.1f, -1}, {1, 2, 1});
        addObject(scene, doubleSided ? hut : insideOut(hut), {.color = glm::vec3(0.8f), .doubleSided = doubleSided},
                  turn);
        addDaylight(scene, {1, -1, 0.3f});
        const BakedLevel level = bake(scene, quickly(160, kAllTargets));
        forEachMip(level, [&](const LightMeter& meter, int) {
            for (int i = -20; i <= 20; ++i) {
                const float along = 0.995f * static_cast<float>(i) / 20;
                EXPECT_EQ(meter.at(turn * glm::vec4(-0.995f, 0, along, 1)), 0) << i;
                EXPECT_EQ(meter.at(turn * glm::vec4(along, 0, 0.995f, 1)), 0) << i;
                EXPECT_GT(meter.at(turn * glm::vec4(-1.005f, 0, along, 1)), 7) << i;
            }
        });
    }
}

TEST(Leaks, APlankThatPokesThroughAWallBringsNoLightIn) {
    Scene scene;
    addObject(scene, insideOut(makeBox({-1, 0, -1}, {1, 2, 1})), matte(0.5f));
    addObject(scene, makeBox({0.5f, 1, -0.1f}, {1.4f, 1.05f, 0.1f}), matte(0.5f));
    addDaylight(scene, {-1, -1, 0});
    forEachMip(bake(scene, quickly(96, kAllTargets)), [](const LightMeter& meter, int) {
        EXPECT_EQ(meter.at({0.999f, 1.05f, 0}), 0);
        EXPECT_EQ(meter.at({0.999f, 1.02f, 0.1f}, {0, 0, 1}), 0);
        EXPECT_GT(meter.at({1.3f, 1.05f, 0}), 5);
    });
}

TEST(Leaks, ASheetAcrossARoomAtASlantKeepsItsBackDark) {
    Scene scene;
    const glm::mat4 turn = glm::rotate(glm::mat4(1), 0.47f, kUp);
    addObject(scene, insideOut(makeBox({-2, 0, -2}, {2, 3, 2})), matte(0.7f));
    addObject(scene, makeQuad({-3, -0.1f, 0}, {6, 0, 0}, {0, 3.2f, 0}), matte(0.7f), turn);
    scene.lights = {{.intensity = 10, .position = {0, 1.5f, 1}}};
    forEachMip(bake(scene, quickly(128, kAllTargets)), [](const LightMeter& meter, int) {
        const float meets = 2 * std::tan(0.47f);
        EXPECT_EQ(meter.at({2, 1.5f, -meets - 0.01f}, {-1, 0, 0}), 0);
        EXPECT_EQ(meter.at({-2, 1.5f, meets - 0.01f}, {1, 0, 0}), 0);
        EXPECT_EQ(meter.at({0, 0, -1}), 0);
        EXPECT_GT(meter.at({2, 1.5f, -meets + 0.01f}, {-1, 0, 0}), 0.3f);
    });
}

TEST(Leaks, ASkirtingBoardAndItsWallCountAsOne) {
    Scene scene;
    addObject(scene, makeFloor({-2, -2}, {2, 2}), matte(0));
    addObject(scene, makeBox({0, -0.1f, -2.1f}, {0.02f, 2, 2.1f}), matte(0));
    addObject(scene, makeBox({0.018f, -0.1f, -2.1f}, {0.05f, 0.3f, 2.1f}), matte(0));
    scene.lights = {{.intensity = 10, .position = {-1, 1, 0}}};
    EXPECT_EQ(LightMeter(bake(scene, quickly(64))).at({0.051f, 0, 0}), 0);
}

class ThinWall : public testing::TestWithParam<float> {};

TEST_P(ThinWall, LeavesNoGlowOnItsDarkSideAndNoRimOnItsLitSide) {
    const float half = GetParam() / 2;
    Scene scene;
    scene.camera.position = {1, 1, 0};
    addObject(scene, insideOut(makeBox({-3, 0, -1.5f}, {3, 2, 1.5f})), matte(0));
    addObject(scene, makeBox({0.013f - half, 0, -1.5f}, {0.013f + half, 2, 1.5f}), matte(0));
    scene.lights = {{.intensity = kPi, .position = {-1.5f, 1.8f, 0}}};
    BakeOptions options = quickly(128, kAllTargets);
    options.texelsPerMetre = 8;
    const BakedLevel level = bake(scene, options);

    forEachMip(level, [&](const LightMeter& meter, int mip) {
        for (const float z : {-1.4f, -0.3f, 0.0f, 0.9f}) {
            EXPECT_EQ(meter.at({0.014f + half, 0, z}), 0) << z;
            const float x = 0.012f - half;
            const float expected = 1.8f / std::pow(square(x + 1.5f) + square(1.8f) + square(z), 1.5f);
            EXPECT_WITHIN(meter.at({x, 0, z}), expected, 0.07f * static_cast<float>(1 << mip)) << z;
        }
    });
}

// From a tenth of a texel thick to twelve texels.
INSTANTIATE_TEST_SUITE_P(Leaks, ThinWall, testing::Values(0.0125f, 0.1f, 0.3f, 0.7f, 1.5f));

TEST(Leaks, AWallOfAFewTexelsThatStandsAloneKeepsItsShadow) {
    for (const float half : {0.2f, 0.35f}) {
        for (const float turn : {0.0f, 0.7f}) {
            Scene scene;
            addObject(scene, makeFloor({-2, -2}, {2, 2}), matte(0));
            const glm::mat4 place = glm::rotate(glm::mat4(1), turn, kUp);
            addObject(scene, makeBox({0.03f, 0, -half}, {0.05f, 1, half}), matte(0), place);
            const glm::vec3 direction = place * glm::vec4(0.6f, -0.8f, 0, 0);
            scene.lights = {{.type = LightType::Directional, .intensity = kPi, .direction = direction}};
            BakeOptions options = quickly(64);
            options.texelsPerMetre = 8;
            const BakedLevel level = bake(scene, options);
            EXPECT_LT(LightMeter(level).at(place * glm::vec4(0.051f, 0, 0, 1)), 0.04f) << half << ", " << turn;
            EXPECT_WITHIN(LightMeter(level).at(place * glm::vec4(0.029f, 0, 0, 1)), 0.8f, 0.08f)
                << half << ", " << turn;
        }
    }
}

TEST(Leaks, ATintedPaneOnAFloorColorsOnlyItsFarSide) {
    const Material glass{.color = {1, 0.1f, 0.1f}, .transmission = 1, .doubleSided = true};
    const Material blended{.color = glm::vec3(0), .alphaMode = AlphaMode::Blend, .opacity = 0.6f, .doubleSided = true};
    for (const Material& pane : {glass, blended}) {
        Scene scene;
        addObject(scene, makeFloor({-2, -2}, {2, 2}), matte(0));
        addObject(scene, makeQuad({0.03f, 0, -1.5f}, {0, 0, 3}, {0, 2, 0}), pane);
        scene.lights = {{.type = LightType::Directional, .intensity = kPi, .direction = {0.6f, -0.8f, 0}}};
        BakeOptions options = quickly(64);
        options.bounces = 0;
        const BakedLevel level = bake(scene, options);
        const LightMeter meter(level);
        const float behind = meter.color({0.8f, 0, 0}).g;
        EXPECT_LT(behind, 0.4f);
        for (const float z : {-1.0f, 0.1f, 0.7f}) {
            EXPECT_WITHIN(meter.color({0.029f, 0, z}).g, 0.8f, 0.01f) << z;
            EXPECT_WITHIN(meter.color({0.031f, 0, z}).g, behind, 0.01f) << z;
        }
    }
}

TEST(Leaks, AGrooveUnderAWallCarriesNoSpeckIntoTheNextRoom) {
    Scene scene;
    scene.camera.position = {1, 1, 0};
    addObject(scene, makeBox({-2, -0.2f, -1}, {2, 0, -0.01f}), matte(0.5f));
    addObject(scene, makeBox({-2, -0.2f, 0.01f}, {2, 0, 1}), matte(0.5f));
    addObject(scene, makeFloor({-2, -0.01f}, {2, 0.01f}, -0.06f), matte(0.5f));
    addObject(scene, insideOut(makeBox({-1.9f, -0.3f, -0.9f}, {1.9f, 2, 0.9f})), matte(0.5f));
    addObject(scene, makeBox({0, 0, -1}, {0.1f, 2, 1}), matte(0.5f));
    scene.lights = {{.intensity = 10, .position = {-1, 1.5f, 0}}};
    BakeOptions options = quickly(128);
    options.texelsPerMetre = 8;
    forEachMip(bake(scene, options), [](const LightMeter& meter, int) {
        const float lit = meter.at({-0.2f, -0.06f, 0});
        EXPECT_GT(lit, 0.5f);
        // The sides face the lit mouth of the groove, so a little light does reach them.
        for (const float x : {0.11f, 0.2f, 0.5f}) {
            EXPECT_LT(meter.at({x, -0.06f, 0}), lit / 200) << x;
            EXPECT_LT(meter.at({x, -0.01f, -0.01f}, {0, 0, 1}), lit / 50) << x;
        }
    });
}

TEST(Leaks, ASealedRoomIsBlackOnTheSmallestPages) {
    for (const int atlas : {16, 24, 32, 48}) {
        for (const float thickness : {0.0f, 0.1f}) {
            Scene scene;
            scene.camera.position = {0, 1, 0};
            addObject(scene, makeFloor({-4, -4}, {4, 4}), matte(0.8f));
            const glm::mat4 turn = glm::rotate(glm::mat4(1), 0.3f, kUp);
            const glm::vec3 least(-1.5f, -0.1f, -1), most(1.5f, 2, 1);
            addObject(scene, insideOut(makeBox(least, most)), matte(0.8f), turn);
            if (thickness > 0) addObject(scene, makeBox(least - thickness, most + thickness), matte(0.8f), turn);
            addDaylight(scene, {1, -1, 0.3f});
            const BakedLevel level = bake(scene, quickly(atlas));
            const LightMeter meter(level);
            EXPECT_EQ(meter.at({0, 0, 0}), 0) << atlas << ", " << thickness;
            EXPECT_EQ(meter.at({0, 2, 0}, -kUp), 0) << atlas << ", " << thickness;
        }
    }
}

TEST(Leaks, FloorTilesThatMeetUnderAWallAreNotStitched) {
    Scene scene;
    scene.camera.position = {1, 1, 0};
    addObject(scene, makeFloor({-2, -1}, {0, 1}), matte(0.7f));
    addObject(scene, makeFloor({0, -1}, {2, 1}), matte(0.7f));
    addObject(scene, insideOut(makeBox({-2, -0.1f, -1}, {2, 2, 1})), matte(0.7f));
    addObject(scene, makeBox({-0.02f, -0.1f, -1}, {0.02f, 2, 1}), matte(0.7f));
    scene.lights = {{.intensity = 20, .position = {-1, 1, 0}}};
    forEachMip(bake(scene, quickly(96)), [](const LightMeter& meter, int) {
        EXPECT_EQ(meter.at({0.021f, 0, 0}), 0);
        EXPECT_GT(meter.at({-0.021f, 0, 0}), 2);
    });
}

TEST(Leaks, TheFloorThatShowsUnderAFloatingWallIsLitFromItsOwnSide) {
    Scene scene;
    addObject(scene, makeFloor({-2, -2}, {2, 2}), matte(0));
    addObject(scene, makeBox({-0.1f, 0.004f, -2}, {0.1f, 2, 2}), matte(0));
    scene.lights = {{.intensity = 10, .position = {-1, 1, 0}}};
    for (const float side : {-1.0f, 1.0f}) {
        scene.lights[0].position.x = side;
        const BakedLevel level = bake(scene, quickly(96));
        EXPECT_EQ(LightMeter(level).at({-0.09f * side, 0, 0}), 0);
        EXPECT_GT(LightMeter(level).at({0.1f * side, 0, 0}), 1);
    }
}

TEST(Leaks, ThingsOnAFloorLeaveNoDarkHalo) {
    Scene scene;
    addObject(scene, makeFloor({-2, -2}, {2, 2}), matte(0));
    addObject(scene, makeFloor({-1.53f, -1}, {-0.47f, 1}, 0.004f), matte(0));  // A rug.
    addObject(scene, makeBox({0.8f, -0.2f, -0.2f}, {1.2f, 1, 0.2f}), matte(0));
    scene.lights = {{.type = LightType::Directional, .intensity = kPi}};
    const BakedLevel level = bake(scene, quickly(64));
    EXPECT_GT(level.report.buriedTexels, 100U);
    forEachMip(level, [](const LightMeter& meter, int) {
        for (const float x : {-1.531f, -0.469f, 0.799f, 1.201f}) EXPECT_WITHIN(meter.at({x, 0, 0}), 1, 0.02f) << x;
    });
}

TEST(Leaks, ASheetCastsItsWholeShadowFromEitherSide) {
    for (const bool facesDown : {false, true}) {
        Scene scene;
        addObject(scene, makeFloor({-2, -2}, {2, 2}), matte(0));
        const Mesh sheet = makeFloor({-1, -1}, {1, 1}, 0.1f);
        addObject(scene, facesDown ? insideOut(sheet) : sheet, matte(0));
        scene.lights = {{.type = LightType::Directional, .intensity = kPi}};
        const BakedLevel level = bake(scene, quickly(128));
        const float texel = 1 / level.report.texelsPerMetre;
        EXPECT_EQ(LightMeter(level).at({1 - 1.5f * texel, 0, 0}), 0);
        EXPECT_WITHIN(LightMeter(level).at({1 + 1.5f * texel, 0, 0}), 1, 0.002f);
    }
}

}  // namespace
}  // namespace sconce::test
