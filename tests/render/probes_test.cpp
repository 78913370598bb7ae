#include "baked_scenes.hpp"
#include "scene/probe_light.hpp"
#include "support/baked_light.hpp"
#include "support/gpu_bytes.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(ProbeLit);

// A moving square in the middle of the picture, whose normal is `towardsEye`.
Scene facingSquare(const glm::vec3& towardsEye, const Material& material = {}) {
    Scene scene;
    const glm::mat3 frame = frameAround(towardsEye);
    addMover(scene, makeQuad(-0.2f * (frame[0] + frame[1]), 0.4f * frame[0], 0.4f * frame[1]), material);
    scene.camera = {.position = towardsEye, .lookAt = {0, 0, 0}};
    return scene;
}

ProbeLight roomLightAt(const glm::vec3& position) {
    ProbeSum sum;
    sum.addGlow({0.6f, 0.5f, 0.4f}, {0, 1, 0});
    sum.addGlow({0.3f, 0.2f, 0.2f}, {0.6f, -0.8f, 0});
    sum.addGlow({0.2f, 0.3f, 0.2f}, {-0.6f, 0, 0.8f});
    sum.addLamp({1, 1, 2}, glm::vec3(30, 40, 0) - position);
    return sum.total();
}

TEST_P(ProbeLit, AnyNormalGetsTheProbesLight) {
    for (const glm::vec3& normal : {glm::vec3(0, 1, 0), {0.6f, 0, 0.8f}, {-0.48f, 0.6f, 0.64f}, {0, -0.6f, 0.8f}}) {
        Scene scene = facingSquare(normal);
        editLight(scene).probeGrid = gridOf(roomLightAt);
        scene.ambient = glm::vec3(0.1f);
        scene.sky.color = glm::vec3(9);
        scene.lights = {{.position = {0, 2, 2}}};
        for (const Show show : {Show::Final, Show::Lighting})
            EXPECT_TRUE(within(middleColor(scene, shot(show)), lightOn(roomLightAt({}), normal) + 0.1f, 0.06f));
    }
}

TEST(Probes, LowDetailIsExactAlongTheAxes) {
    for (const glm::vec3& normal : {glm::vec3(0, 1, 0), {-1, 0, 0}, {0, 0, 1}}) {
        Scene scene = facingSquare(normal);
        editLight(scene).probeGrid = gridOf(roomLightAt);
        EXPECT_TRUE(
            within(middleColor(scene, {.options = {.detail = Detail::Low}}), lightOn(roomLightAt({}), normal), 0.02f));
    }
}

TEST(Probes, AreSampledPerPixelAndFollowWhatMoves) {
    Scene scene = floorScene();
    scene.instances[0].kind = ObjectKind::Dynamic;
    editLight(scene).probeGrid =
        gridOf([](const glm::vec3& at) { return ProbeLight{.harmonics = {glm::vec3(4 + at.x)}}; });
    Stage stage(scene);
    EXPECT_NEAR(stage.draw().at(8, 16).r, 3.515f, 0.1f);
    EXPECT_NEAR(stage.draw().at(24, 16).r, 4.485f, 0.1f);
    stage.world.setTransform(0, placedAt({1, 0, 0}) * glm::rotate(glm::mat4(1), 0.5f, {0, 1, 0}));
    stage.view.camera = {.position = {1.5f, 1, 0}, .lookAt = {1.5f, 0, 0}};
    EXPECT_NEAR(middleOf(stage.draw()).r, 5.5f, 0.1f);
}

TEST(Probes, TakeTheirLayers) {
    Scene scene = facingSquare({0, 1, 0});
    editLight(scene).probeGrid = evenGrid(glm::vec3(1));
    scene.lights = {{.name = "lamp", .mode = LightMode::Switchable}};
    editLight(scene).layers = {evenLayer(*editLight(scene).probeGrid, 0, {2, 0, 0})};
    Stage stage(scene);
    EXPECT_TRUE(within(middleOf(stage.draw()), {3, 1, 1}));
    stage.world.set("lamp", 0.5f);
    EXPECT_TRUE(within(middleOf(stage.draw()), {2, 1, 1}));
}

TEST(Probes, TheirLampGivesAHighlight) {
    Scene scene = facingSquare({0, 1, 0}, {.color = glm::vec3(0), .specular = glm::vec3(1)});
    editLight(scene).probeGrid = gridOf([](const glm::vec3& position) {
        return ProbeLight{.beam = glm::vec3(2), .toLamp = glm::vec3(30, 40, 0) - position};
    });
    scene.camera.position = {-0.6f, 0.8f, 0};
    EXPECT_TRUE(within(middleColor(scene), glm::vec3(2), 0.03f));
    scene.camera.position.x = 0.6f;
    EXPECT_LT(middleColor(scene).r, 1e-3f);
}

TEST(Probes, ABakedSunIsAddedWhereTheLevelAndItsDoorsLetItThrough) {
    Scene scene = facingSquare({0, 1, 0});
    editLight(scene).probeGrid = evenGrid(glm::vec3(1));
    scene.lights = {sunFrom({0, 1, 0}, 3), {.mode = LightMode::Dynamic, .intensity = kPi, .position = {0, 1, 0}}};
    scene.meshes.push_back(floorMesh());
    scene.prefabs = {{.parts = {{.mesh = 1}}}};
    scene.actors = {{.name = "hatch", .worldFromPrefab = placedAt({0, 5, 0}), .door = Door{.slide = {3, 0, 0}}}};
    Stage stage(scene);
    EXPECT_TRUE(within(middleOf(stage.draw()), glm::vec3(2)));
    stage.world.set("hatch", 1);
    EXPECT_TRUE(within(middleOf(stage.draw()), glm::vec3(5)));
}

TEST(Probes, ThatLayersHaveTakenBelowBlackAreBlack) {
    Scene scene = facingSquare({0, 1, 0});
    ProbeLight light{.harmonics = {glm::vec3(-0.01f)}};
    light.harmonics[8] = glm::vec3(-0.005f);
    editLight(scene).probeGrid = gridOf([&](const glm::vec3&) { return light; });
    EXPECT_EQ(middleColor(scene), glm::vec3(0));
}

TEST(Probes, ADoorAloneTakesTheSunsShadowsFromSmallMaps) {
    Scene scene = bakedFloor({.light = halfTexels(1, {glm::vec3(1)})});
    editLight(scene).probeGrid = evenGrid(glm::vec3(1));
    scene.lights = {sunFrom({0, 1, 0}, 3)};
    scene.instances.push_back({.worldFromObject = placedAt({-1, 30, 0}), .lightmap = 0});  // A roof over half of it.
    scene.prefabs = {{.parts = {{}}}};
    scene.actors = {{.worldFromPrefab = placedAt({0, 0.01f, 0}), .door = Door{.slide = {3, 0, 0}}}};
    const HeadlessContext context;
    World world(scene);
    Renderer renderer(GpuBytes::loader, world);
    const auto expectShadow = [&] {
        const HdrImage picture = renderer.captureLinear({.camera = scene.camera, .size = {33, 33}});
        EXPECT_TRUE(within(floorAt(picture, -0.1f, 0), glm::vec3(1)));
        EXPECT_TRUE(within(floorAt(picture, 0.1f, 0), glm::vec3(4)));
    };
    expectShadow();
    EXPECT_LT(GpuBytes::allocated, 500'000);
    world.spawn({.worldFromPrefab = placedAt({9, 0, 0})});  // The lightmaps now read the maps too.
    expectShadow();
    EXPECT_GT(GpuBytes::allocated, 4 * 2048 * 2048);
}

TEST_P(ProbeLit, TheLightPlaneShadesByItsFormula) {
    for (const glm::vec3& normal : {glm::vec3(0, 1, 0), {0, 0, 1}, {0.6f, -0.8f, 0}, {0, 0.6f, 0.8f}}) {
        Scene scene = facingSquare(normal);
        scene.ambient = {0.1f, 0.2f, 0.4f};
        scene.lights = {sunFrom({0, 1, 1}), {.mode = LightMode::Switchable, .level = 0.5f}};
        // The origin lies in the middle of texel (1, 0).
        editLight(scene).lightPlane = {{{-3, 1.5f, -1}, {1, 1.5f, 3}}, HdrImage(2, 2)};
        editLight(scene).lightPlane->light.at(1, 0) = {0.2f, 0.3f, 0.4f, 1};
        LayerTile tile{.page = LayerTile::kLightPlane, .scale = 0.004f};
        tile.codes.fill({10, 10, 10});
        editLight(scene).layers = {{.light = 1, .tiles = {tile}}};

        const float b = 0.5f;
        const glm::vec3 expected =
            scene.ambient * (0.6f * b + 0.3f) + 2 * b * (std::max(normal.y, 0.0f) + 0.3f * std::max(-normal.y, 0.0f));
        for (const Show show : {Show::Final, Show::Lighting})
            EXPECT_TRUE(within(middleColor(scene, shot(show)), expected));
    }
}

TEST_P(ProbeLit, TheProbesViewShowsBallsOrASheet) {
    Scene scene = bakedFloor({.light = halfTexels(1, {glm::vec3(1)})});
    editLight(scene).probeGrid = evenGrid({2, 3, 4});
    const HdrImage balls = draw(scene, shot(Show::Probes));
    EXPECT_TRUE(within(middleOf(balls), {2, 3, 4}));
    EXPECT_TRUE(within(floorAt(balls, 0.5f, 0.5f), glm::vec3(1)));

    editLight(scene).probeGrid.reset();
    editLight(scene).lightPlane = {{{0, 0.5f, -1}, {1, 0.5f, 1}}, HdrImage(1, 1, {2, 3, 4, 1})};
    const HdrImage sheet = draw(scene, shot(Show::Probes));
    EXPECT_TRUE(within(floorAt(sheet, 0.5f, 0), {2, 3, 4}));
    EXPECT_TRUE(within(floorAt(sheet, -0.5f, 0), glm::vec3(1)));
}

}  // namespace
}  // namespace sconce::test
