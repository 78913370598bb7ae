#include "displayed.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(LampShadowMaps);
RUN_ON_BOTH_APIS(Decals);
RUN_ON_BOTH_APIS(PreparingToPlay);

Light bulbAt(const glm::vec3& position, float light = 1) {
    return {.mode = LightMode::Dynamic, .intensity = light * kPi, .position = position, .castsShadow = true};
}

TEST_P(LampShadowMaps, APointIsStoppedInEveryDirection) {
    const std::array<glm::vec3, 8> ways{
        {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}, {1, 1, 0}, {-1, 1, -1}}};
    for (const glm::vec3& way : ways) {
        // The lamp is 3 m over the floor, and halfway a roof covers its left half. All that is then turned.
        const glm::mat3 frame = frameAround(glm::normalize(way));
        const glm::mat3 turn(frame[1], frame[2], frame[0]);
        Scene scene = floorScene({.shading = Shading::Lambert});
        addObject(scene, makeQuad({-2, 1.5f, 2}, {2, 0, 0}, {0, 0, -4}));
        for (Instance& instance : scene.instances) instance.worldFromObject = glm::mat4(turn);
        scene.camera = {.position = turn[1], .lookAt = glm::vec3(0), .up = -turn[2], .fov = 90};
        scene.lights = {bulbAt(3.0f * turn[1], 9)};
        const HdrImage picture = draw(scene, shot());
        scene.lights[0].castsShadow.reset();
        const HdrImage open = draw(scene, shot());
        EXPECT_TRUE(within(middleOf(open), glm::vec3(1)));
        for (int i = 0; i < 33 * 33; ++i) {
            if (std::abs(i % 33 - 16) < 2) continue;
            ASSERT_NEAR(picture.pixels[i].r, i % 33 < 16 ? 0 : open.pixels[i].r, 0.01f)
                << testing::PrintToString(way) << i;
        }
    }
}

TEST_P(LampShadowMaps, TheBrightestLampsGetTheBudget) {
    Scene scene = floorScene({.shading = Shading::Lambert});
    addObject(scene, makeQuad({-2, 1.5f, 2}, {4, 0, 0}, {0, 0, -4}));
    for (int channel = 0; channel < 3; ++channel) {
        scene.lights.push_back(bulbAt({0, 3, 0}, 9.0f * static_cast<float>(channel + 1)));
        scene.lights.back().color = glm::mat3(1)[channel];
    }
    scene.lights[0].type = LightType::Spot;
    const std::array<std::pair<int, glm::vec3>, 5> leaks{
        {{0, {1, 2, 3}}, {1, {0, 2, 3}}, {6, {1, 2, 0}}, {12, {1, 0, 0}}, {13, {0, 0, 0}}}};
    for (const auto& [maps, leak] : leaks)
        EXPECT_TRUE(within(middleColor(scene, {.api = GetParam(), .options = {.shadowMaps = maps}}), leak)) << maps;
}

TEST_P(LampShadowMaps, OnlyWhatMovesIsDrawnIntoThemAgain) {
    for (const LightType type : {LightType::Spot, LightType::Point}) {
        Scene scene = bakedFloor({.light = halfTexels(1, {glm::vec3(0)})}, {.shading = Shading::Lambert});
        scene.exposure = 1;
        scene.lights = {bulbAt({0, 4, 0}, 16)};
        scene.lights[0].type = type;
        scene.lights[0].innerCone = 40;
        constexpr int kBeams = 10;  // They shade all that is beyond a Z of 0.5.
        for (int i = 0; i < kBeams; ++i)
            addObject(scene, makeQuad({-1, 2 + 0.01f * static_cast<float>(i), 1}, {2, 0, 0}, {0, 0, -0.75f}));
        addProp(scene, "bat", floorMesh(0.1f));
        Stage stage(scene, shot());
        const ActorId bat = stage.world.spawn({.dropShadow = false});
        std::vector<std::size_t> calls;
        for (const float x : {-0.3f, 0.3f, -0.3f, 0.0f, 0.3f}) {
            stage.world.setTransform(bat, placedAt({x, 2, 0}));
            calls.push_back(stage.renderer.drawOffscreen(stage.view).drawCalls);
            const HdrImage picture = stage.draw();
            EXPECT_EQ(floorAt(picture, 2 * x, 0).r, 0);
            EXPECT_GT(floorAt(picture, x > 0 ? -0.6f : 0.6f, 0).r, 0.9f);
            EXPECT_EQ(floorAt(picture, 0, 0.8f).r, 0);
        }
        EXPECT_GT(calls.front(), std::size_t{kBeams});
        EXPECT_EQ(calls.back(), 2U);
        EXPECT_EQ(stage.renderer.drawOffscreen(stage.view).drawCalls, 1U);

        stage.world.remove(bat);
        EXPECT_GT(floorAt(stage.draw(), 0.6f, 0).r, 0.9f);
        const ActorId held =
            stage.world.spawn({.worldFromPrefab = placedAt({0.3f, 2, 0}), .dropShadow = false, .castsShadow = false});
        EXPECT_GT(floorAt(stage.draw(), 0.6f, 0).r, 0.9f);
        for (const bool casts : {true, false}) {
            stage.world.setCastsShadow(held, casts);
            EXPECT_EQ(floorAt(stage.draw(), 0.6f, 0).r < 0.9f, casts);
        }
        scene.lights[0].position.z = 2;
        stage.world.setLight(0, scene.lights[0]);
        EXPECT_EQ(floorAt(stage.draw(), 0, -0.7f).r, 0);
    }
}

TEST_P(PreparingToPlay, ForActorsThatAreNotThereYetLeavesTheSunAsItIs) {
    Scene flat = floorScene(), hill = floorScene();
    hill.instances.clear();
    hill.terrain = Terrain{Image<float>(5, 5, 0), {8, 8}, {{}}};
    for (Scene scene : {flat, hill}) {
        scene.lights = {sunFrom({0.3f, 1, 0})};
        addObject(scene, makeBox({0.4f, 0, 0.4f}, {0.6f, 0.3f, 0.6f}));
        addProp(scene, "later", floorMesh(0.1f));
        Stage stage(scene, shot());
        const HdrImage before = stage.draw();
        stage.renderer.prepare(stage.view);
        EXPECT_GT(floorAt(before, -0.5f, 0).r, 0.1f);
        EXPECT_LT(meanDifference(stage.draw(), before), 1e-4f);
    }
}

TEST_P(Decals, TakeTheLightOfWhatTheyLieOn) {
    const glm::vec3 color(0.9f, 0.5f, 0.1f);
    Scene realTime = floorScene(), probed = floorScene(), hill = floorScene();
    realTime.lights = {sunFrom({0, 1, 0})};
    realTime.ambient = hill.ambient = glm::vec3(0.2f);
    addObject(realTime, makeQuad({-2, 2, 2}, {2, 0, 0}, {0, 0, -4}));
    probed.instances[0].kind = ObjectKind::Dynamic;
    editLight(probed).probeGrid = gridOf([](const glm::vec3& at) { return ProbeLight{.harmonics = {4.0f + at}}; });
    hill.instances.clear();
    hill.terrain = Terrain{Image<float>(5, 5, 0), {8, 8}, {{}}};
    int index = 0;
    for (const Scene& scene : {realTime, probed, hill, bakedFloor({.light = halfTexels(2, {{1, 2, 3}, {3, 2, 1}})})}) {
        SCOPED_TRACE(index++);
        Stage stage(scene, shot());
        const HdrImage bare = stage.draw();
        const DecalId decal =
            stage.world.addDecal({.material = stage.world.addMaterial({.color = color}), .size = {1.5f, 1}});
        const HdrImage marked = stage.draw();
        const HdrImage light = stage.renderer.captureLinear({stage.view.camera, stage.view.size, Show::Lighting});
        for (const float x : {-0.6f, 0.6f}) {
            EXPECT_GT(floorAt(bare, x, 0).r, 0.1f);
            EXPECT_TRUE(within(floorAt(marked, x, 0.3f), color * floorAt(light, x, 0.3f)));
            EXPECT_TRUE(within(floorAt(marked, x, 0.7f), floorAt(bare, x, 0.7f)));
        }
        stage.world.removeDecal(decal);
        EXPECT_LT(meanDifference(stage.draw(), bare), 1e-4f);
    }
}

TEST_P(Decals, StandUprightBlendAndTurn) {
    Scene scene;
    addObject(scene, makeQuad({-1, -1, 0}, {2, 0, 0}, {0, 2, 0}), unlit({0, 0, 1}));
    scene.camera = {.position = {0, 0, 1}, .lookAt = {0, 0, 0}, .fov = 90};
    Material sign = unlit({1, 0, 0});
    sign.alphaMode = AlphaMode::Blend;
    sign.opacity = 0.5f;
    sign.map(MapSlot::Color) =
        addMap(scene, paint(8, 8, [](int x, int y) { return BytePixel(255, 255, 255, x < 4 && y < 4 ? 255 : 0); }));
    for (const float turn : {0.0f, 90.0f}) {
        Stage stage(scene, shot());
        stage.world.addDecal(
            {.material = stage.world.addMaterial(sign), .normal = {0, 0, 1}, .size = {2, 2}, .turn = turn});
        const HdrImage picture = stage.draw();
        EXPECT_TRUE(near(glm::vec3(picture.at(8, turn == 0 ? 8 : 24)), {0.5f, 0, 0.5f}, 0.01f));
        EXPECT_TRUE(near(glm::vec3(picture.at(8, turn == 0 ? 24 : 8)), {0, 0, 1}, 0.01f));
        EXPECT_TRUE(near(glm::vec3(picture.at(24, 8)), {0, 0, 1}, 0.01f));
        EXPECT_TRUE(near(glm::vec3(picture.at(picture.width - 1, turn == 0 ? 8 : 24)), {0, 0, 1}, 0.01f))
            << "the far edge";
    }
}

TEST_P(Decals, MoveAndGoWithTheirActorAndTheOldestMakeRoom) {
    Scene scene = flatScene({0, 0, 1});
    addProp(scene, "lid", floorMesh(0.3f), unlit({0, 1, 0}));
    Stage stage(scene, shot());
    World& world = stage.world;
    const int red = world.addMaterial(unlit({1, 0, 0}));
    const ActorId lid = world.spawn("lid", placedAt({-0.5f, 0.05f, 0}));
    world.addDecal({.material = red, .position = {-0.5f, 0.05f, 0}, .depth = 0.02f});
    world.setTransform(lid, placedAt({0.5f, 0.05f, 0}));
    EXPECT_TRUE(near(floorAt(stage.draw(), 0.52f, 0), {1, 0, 0}));
    EXPECT_EQ(world.castRay({.origin = {0.5f, 1, 0}, .direction = {0, -1, 0}})->actor, lid);
    world.remove(lid);
    world.spawn("lid", placedAt({0.5f, 0.05f, 0}));
    EXPECT_TRUE(near(floorAt(stage.draw(), 0.52f, 0), {0, 1, 0}));

    world.addDecal({.material = red, .position = {-0.5f, 0, 0}});
    for (int i = 1; i < kMostDecals; ++i) world.addDecal({.material = red, .position = {0, 0, 0.7f}});
    EXPECT_TRUE(near(floorAt(stage.draw(), -0.5f, 0), {1, 0, 0}));
    const std::size_t instances = world.scene().instances.size();
    world.addDecal({.material = red, .position = {0, 0, 0.7f}});
    EXPECT_TRUE(near(floorAt(stage.draw(), -0.5f, 0), {0, 0, 1}));
    EXPECT_EQ(world.scene().instances.size(), instances);
    EXPECT_EQ(stage.renderer.drawOffscreen(stage.view).drawCalls, 3U);
}

}  // namespace
}  // namespace sconce::test
