#include "gpu/device.hpp"
#include "gpu/target.hpp"
#include "scenes.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(Display);

glm::vec3 middleCodes(const Scene& scene, const Shot& shot = {}) {
    Stage stage(scene, shot);
    return middleOf(stage.renderer.capture(stage.view));
}

Scene greyFloorUnder(float light, float albedo = 0.5f) {
    Scene scene = floorScene({.color = glm::vec3(albedo)});
    scene.ambient = glm::vec3(light);
    return scene;
}

TEST_P(Display, MidtonesAreExactlySrgbAfterExposure) {
    Scene scene = floorScene({.emission = {0.125f, 0.054f, 0.0025f}});
    scene.exposure = 4;
    EXPECT_TRUE(near(middleCodes(scene, shot()), {188, 128, 25}, 1));
    EXPECT_TRUE(within(middleColor(scene, shot()), scene.materials[0].emission));
}

TEST_P(Display, BlendsInLinearLight) {
    Scene scene = floorScene({.emission = glm::vec3(0.432f), .alphaMode = AlphaMode::Blend, .opacity = 0.5f});
    scene.exposure = 1;
    EXPECT_TRUE(near(middleCodes(scene, shot()), glm::vec3(128), 1));
}

TEST(ToneCurve, RollsOffAndKeepsTheHue) {
    Scene scene = floorScene({.emission = {1, 0.4f, 0}});
    glm::vec3 previous(0);
    for (const float exposure : {0.7f, 1.0f, 2.0f, 5.0f}) {
        scene.exposure = exposure;
        const glm::vec3 codes = middleCodes(scene);
        EXPECT_GT(codes.r, previous.r);
        EXPECT_LT(codes.r, 255);
        const glm::vec3 linear = glm::pow((codes / 255.0f + 0.055f) / 1.055f, glm::vec3(2.4f));
        EXPECT_NEAR((linear.g - linear.b) / (linear.r - linear.b), 0.4f, 0.02f);
        previous = codes;
    }
}

TEST(Exposure, GivesTheSamePictureUnderAnyAmountOfLight) {
    const glm::vec3 usual = middleCodes(greyFloorUnder(1));
    EXPECT_GT(usual.r, 120);
    EXPECT_LT(usual.r, 190);
    for (const float light : {1e-4f, 0.37f, 3e4f}) EXPECT_TRUE(near(middleCodes(greyFloorUnder(light)), usual, 2));
}

TEST(Exposure, KeepsCoalDarkAndSnowBright) {
    EXPECT_LT(middleCodes(greyFloorUnder(5, 0.03f)).r, 70);
    EXPECT_GT(middleCodes(greyFloorUnder(5, 0.9f)).r, 160);
}

TEST(Exposure, ASmallModelIsNotBlownOutByABlackBackground) {
    Scene scene = greyFloorUnder(3);
    const glm::vec3 filling = middleCodes(scene);
    scene.camera.position.y = 10;
    EXPECT_TRUE(near(middleCodes(scene), filling, 2));
}

TEST(Exposure, LeavesUnlitColorsAsTheyWereAuthored) {
    EXPECT_TRUE(
        near(middleCodes(floorScene({.shading = Shading::Unlit, .color = {0.5f, 0.216f, 0}})), {188, 128, 0}, 2));
}

TEST_P(Display, APatchOfSunIsNotWashedOutAndTheShadeStaysReadable) {
    Scene scene = greyFloorUnder(1);
    const float shadeAlone = middleCodes(scene, shot()).r;
    scene.lights = {sunFrom({0, 1, 0}, 40)};
    addObject(scene, makeQuad({-2, 2, 2}, {2.8f, 0, 0}, {0, 0, -4}));  // It leaves a tenth of the floor in the sun.
    Stage stage(scene, shot());
    const ByteImage picture = stage.renderer.capture(stage.view);
    const int sunlit = picture.at(picture.width - 1, 9).r;
    EXPECT_TRUE(sunlit > 210 && sunlit < 225) << sunlit;
    EXPECT_GT(middleOf(picture).r, 0.65f * shadeAlone);
}

// The middle code of a floor with its lamp on, and then at a level.
glm::vec2 codesAsALampDims(float level, float sky, float unit, LightMode mode = LightMode::Switchable) {
    Scene scene = greyFloorUnder(0);
    scene.sky.color = glm::vec3(sky * unit);
    scene.lights = {{.name = "lamp", .mode = mode, .intensity = 4 * kPi * unit, .position = {0, 2, 0}}};
    const float on = middleCodes(scene).r;
    scene.lights[0].level = level;
    return {on, middleCodes(scene).r};
}

TEST(Exposure, ANightSceneDarkensAsItsLampDimsInAnyUnit) {
    for (const float unit : {0.01f, 683.0f}) {
        for (const LightMode mode : {LightMode::Switchable, LightMode::Dynamic}) {
            const glm::vec2 dimmed = codesAsALampDims(0.25f, 0.002f, unit, mode);
            EXPECT_NEAR(dimmed.y, 0.52f * dimmed.x, 5) << "a quarter of the light, in sRGB";
            const float off = codesAsALampDims(0, 0.002f, unit, mode).y;
            EXPECT_TRUE(off > 2 && off < 25) << off;
        }
    }
}

TEST(Exposure, ADaySceneNeedsNoLamp) {
    const glm::vec2 codes = codesAsALampDims(0, 3, 1);
    EXPECT_NEAR(codes.y, codes.x, 5);
}

TEST(Exposure, AfterSunsetItAdaptsToTheLampsOrStaysDark) {
    Scene scene = greyFloorUnder(1e-3f);
    scene.lights = {sunFrom({0, 1, 0}, 1000)};
    scene.lights[0].mode = LightMode::Switchable;
    scene.lights[0].level = 0;
    EXPECT_LT(middleCodes(scene).r, 10);
    scene.lights.push_back({.intensity = 4 * kPi, .position = {0, 2, 0}});
    EXPECT_GT(middleCodes(scene).r, 100);
}

TEST(Exposure, AdaptsGraduallyAndSettles) {
    Scene scene = floorScene({.color = glm::vec3(0.5f)});
    scene.lights = {sunFrom({0, 1, 0}, 1)};
    Stage stage(scene);
    const int settled = middleOf(stage.renderer.capture(stage.view)).r;
    stage.world.setLight(0, sunFrom({0, 1, 0}, 0.1f));

    gpu::Device device(HeadlessContext::loader());
    const gpu::Target window({.size = stage.view.size, .format = gpu::TargetFormat::Rgba8});
    ByteImage shown;
    int previous = 0;
    for (int frame = 0; frame < 100; ++frame) {
        stage.world.advance(0.05);
        stage.renderer.draw(stage.view, {window.framebuffer()});
        window.read(shown);
        const int code = middleOf(shown).r;
        EXPECT_TRUE(frame == 0 ? code < settled / 2 : code >= previous && code < previous + 8) << frame << ": " << code;
        previous = code;
    }
    EXPECT_NEAR(previous, settled, 2);
}

}  // namespace
}  // namespace sconce::test
