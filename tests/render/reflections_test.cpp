#include "scene/reflections.hpp"

#include "baked_scenes.hpp"
#include "support/baked_light.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(Mirrors);

const Material kMirror{.shading = Shading::Pbr, .metallic = 1, .roughness = 0};
const Bounds kRoom{{-1, 0, -1}, {1, 2, 1}};

Scene litFloor(const Material& material, float light = 1) {
    return bakedFloor({.light = halfTexels(1, {glm::vec3(light)})}, material);
}

// Each point of its walls has its own place, plus 2, as its colour.
BakedCubemap labeledRoom() {
    return roomOf(kRoom, {0.2f, 1.2f, -0.3f}, 32, [](const glm::vec3& point, int) { return point + 2.0f; });
}

glm::vec3 whereRayLeavesRoom(const glm::vec3& from, const glm::vec3& way) {
    return from - way * maxComponent(-glm::max((kRoom.min - from) / way, (kRoom.max - from) / way));
}

TEST_P(Mirrors, AFloorShowsEachWallWhereARayFindsIt) {
    Scene scene = litFloor(kMirror);
    editLight(scene).cubemaps = {labeledRoom()};
    Stage stage(scene, shot());
    const glm::vec3 spot(-0.3f, 0, 0.4f);
    for (const glm::vec3& way : {glm::vec3(0.9f, 0.5f, 0.1f),
                                 {-0.5f, 0.4f, -0.1f},
                                 {0.1f, 0.3f, 0.4f},
                                 {0.2f, 0.6f, -0.7f},
                                 {0.1f, 0.9f, -0.1f}}) {
        stage.view.camera = {.position = spot - way * glm::vec3(1, -1, 1), .lookAt = spot};
        EXPECT_TRUE(near(glm::vec3(middleOf(stage.draw())), whereRayLeavesRoom(spot, way) + 2.0f, 0.03f));
    }
}

TEST(Mirror, ThatMovesShowsTheFloorToo) {
    Scene scene;
    addMover(scene, makeQuad({-0.2f, 1, -0.2f}, {0.4f, 0, 0}, {0, 0, 0.4f}), kMirror);
    editLight(scene).probeGrid = evenGrid(glm::vec3(0.01f));
    editLight(scene).cubemaps = {labeledRoom()};
    scene.camera = {.position = {-0.2f, 0.5f, 0.3f}, .lookAt = {0, 1, 0}};
    EXPECT_TRUE(near(middleColor(scene), glm::vec3(0.4f, 0, -0.6f) + 2.0f, 0.03f));
}

TEST_P(Mirrors, OneFloorBlendsItsRoomsAndShowsTheSkyBeyondThem) {
    Scene scene = litFloor(kMirror);
    scene.meshes[0].positions = floorMesh(20).positions;
    scene.sky.color = {0, 0, 1};
    editLight(scene).cubemaps = {evenRoom({{-4, 0, -2}, {-0.1f, 3, 2}}, {1, 0, 0}),
                                 evenRoom({{0.1f, 0, -2}, {4, 3, 2}}, {0, 1, 0}),
                                 evenRoom({{2, 0, -1}, {3.5f, 2, 1}}, {1, 1, 0})};
    Stage stage(scene, {.api = GetParam(), .options = kOneSample});  // The blend is steep, so the place must be exact.
    const auto at = [&](float x) {
        stage.view.camera = {.position = {x, 1, 0}, .lookAt = {x, 0, 0}};
        return glm::vec3(middleOf(stage.draw()));
    };
    EXPECT_TRUE(near(at(-0.3f), {1, 0, 0}, 0.01f));
    EXPECT_TRUE(near(at(0), {0.5f, 0.5f, 0}, 0.01f));
    EXPECT_TRUE(near(at(1), {0, 1, 0}, 0.01f));
    EXPECT_TRUE(near(at(2.75f), {1, 1, 0}, 0.01f)) << "a room within a room";
    EXPECT_TRUE(near(at(5), {0, 0, 1}, 0.01f));
}

TEST(Mirror, OnTheOutsideOfAWallShowsTheSky) {
    Scene scene = litFloor(kMirror);
    scene.sky.color = {0, 0, 1};
    editLight(scene).cubemaps = {evenRoom({{-1, -2, -1}, {1, 0, 1}}, {1, 0, 0})};
    EXPECT_TRUE(near(middleColor(scene), {0, 0, 1}, 0.01f));
}

TEST(Cubemap, RoughnessChoosesTheMipAndShadowsDimAllButMirrors) {
    const auto seen = [](float roughness, float light) {
        Scene scene = litFloor({.shading = Shading::Pbr, .metallic = 1, .roughness = roughness}, light);
        editLight(scene).cubemaps = {
            roomOf(kRoom, kRoom.center(), 16, [](const glm::vec3&, int mip) { return glm::vec3(1, mip, 0); })};
        return middleColor(scene);
    };
    EXPECT_TRUE(near(seen(0.25f, 1), {1, 1, 0}, 0.02f));
    EXPECT_TRUE(near(seen(0, 0.01f), {1, 0, 0}, 0.02f));
    EXPECT_LT(seen(0.5f, 0.01f).r, 0.05f);
}

TEST(Cubemap, ClassicMaterialsMixItInByTheirFormula) {
    Scene scene = litFloor({.color = {1, 0, 0}, .reflectivity = 0.3f});
    editLight(scene).cubemaps = {evenRoom(kRoom, {0, 10, 0})};
    scene.camera.position = {0.96f, 0.28f, 0};
    const float share = 0.3f * std::pow(1 - 0.28f, 5.0f);
    // At this slant, the angle changes by several percent within the pixel.
    EXPECT_TRUE(within(middleColor(scene, {.options = kOneSample}), {1 - share, 10 * share, 0}));
    EXPECT_TRUE(within(middleColor(scene, {.options = {.detail = Detail::Low}}), {1, 0, 0}));
}

TEST(Cubemap, DimsWithItsLamp) {
    Scene scene = litFloor(kMirror);
    editLight(scene).cubemaps = {evenRoom(kRoom, glm::vec3(4))};
    editLight(scene).probeGrid = evenGrid(glm::vec3(1));
    scene.lights = {{.name = "lamp", .mode = LightMode::Switchable}};
    editLight(scene).layers = {evenLayer(*editLight(scene).probeGrid, 0, glm::vec3(3))};
    Stage stage(scene);
    EXPECT_TRUE(within(middleOf(stage.draw()), glm::vec3(4)));
    stage.world.set("lamp", 0);
    EXPECT_TRUE(within(middleOf(stage.draw()), glm::vec3(1), 0.03f));
}

TEST(Cubemap, WithoutLayersDimsByTheLightAtEachWallThoughItWasCapturedInsideSomething) {
    Scene scene = litFloor(kMirror);
    addObject(scene, makeBox({-0.1f, 1.7f, -0.1f}, {0.1f, 1.9f, 0.1f}));
    editLight(scene).cubemaps = {
        roomOf({{-3, 0, -3}, {3, 2, 3}}, {0, 1.8f, 0}, 16, [](const glm::vec3&, int) { return glm::vec3(4); })};
    const auto isLeft = [](const glm::vec3& position) { return position.x < 0; };
    editLight(scene).probeGrid =
        gridOf([&](const glm::vec3& at) { return ProbeLight{.harmonics = {glm::vec3(isLeft(at) ? 1 : 3)}}; });
    scene.lights = {{.name = "lamp", .mode = LightMode::Switchable, .level = 0}};
    editLight(scene).layers = {evenLayer(*editLight(scene).probeGrid, 0, glm::vec3(1))};
    Stage stage(scene);
    for (const float x : {-1.0f, 1.0f}) {
        stage.view.camera = {.position = {-x, 0.3f, 0}, .lookAt = {0, 0, 0}};
        EXPECT_TRUE(within(middleOf(stage.draw()), glm::vec3(x < 0 ? 2 : 3), 0.03f));
    }
}

TEST(Shine, RoughNonMetalsTakeNoCubemap) {
    Scene scene;
    Material material{.shading = Shading::Pbr, .roughness = 0.7f};
    EXPECT_FALSE(mirrors(material, scene.textures));
    material.metallic = 1;
    EXPECT_TRUE(mirrors(material, scene.textures));
    material.map(MapSlot::Metallic) = addMap(scene, BytePixel(0));
    EXPECT_FALSE(mirrors(material, scene.textures));
    material.map(MapSlot::Roughness) =
        addMap(scene, paint(8, 8, [](int x, int) { return BytePixel(x == 0 ? 9 : 255); }));
    EXPECT_TRUE(mirrors(material, scene.textures));
    material.map(MapSlot::Roughness) =
        addMap(scene, paint(8, 8, [](int x, int) { return BytePixel(x == 0 ? 198 : 255); }));
    EXPECT_FALSE(mirrors(material, scene.textures)) << "an eighth of it is only just smooth enough";
}

// Above the eye hangs a moving red square, whose edge at x = 0.3 shows on the floor at x = 0.1.
Scene planarFloor(const Material& material) {
    Scene scene = litFloor(material);
    scene.instances[0].planarReflection = true;
    scene.reflections.planarResolution = 1;
    addMover(scene, makeQuad({0.3f, 2, -9}, {9, 0, 0}, {0, 0, 9}), {.shading = Shading::Unlit, .color = {1, 0, 0}});
    addMover(scene, makeBox({-1, -2, -1}, {1, -1, 1}), {.shading = Shading::Unlit});  // Below the floor.
    return scene;
}

TEST_P(Mirrors, APlanarFloorShowsWhatMovesExactly) {
    Stage stage(planarFloor(kMirror), shot());
    const HdrImage picture = stage.draw();
    EXPECT_TRUE(near(floorAt(picture, 0.17f, -0.5f), {1, 0, 0}, 0.01f));
    EXPECT_TRUE(near(floorAt(picture, 0.05f, -0.5f), {0, 0, 0}, 0.01f));
    EXPECT_TRUE(near(floorAt(picture, 0.5f, 0.1f), {0, 0, 0}, 0.01f));
    stage.world.setTransform(1, placedAt({-1.5f, 0, 0}));
    EXPECT_TRUE(near(floorAt(stage.draw(), -0.3f, -0.5f), {1, 0, 0}, 0.01f));
}

// A green wall stands across the floor, with a bright red one behind it, and the eye looks at its foot.
Scene walledPlanarFloor(float roughness) {
    Scene scene = litFloor({.shading = Shading::Pbr, .metallic = 1, .roughness = roughness}, 0);
    scene.meshes[0].positions = floorMesh(9).positions;
    scene.instances[0].planarReflection = true;
    addObject(scene, makeQuad({-9, 0, -1}, {18, 0, 0}, {0, 9, 0}), {.shading = Shading::Unlit, .color = {0, 1, 0}});
    addObject(scene, makeQuad({-9, 0, -2}, {18, 0, 0}, {0, 9, 0}), {.color = glm::vec3(0), .emission = {50, 0, 0}});
    scene.camera = {.position = {0.3f, 1, 1}, .lookAt = {0, 0, -1}, .up = {0.2f, 1, 0}};
    return scene;
}

TEST_P(Mirrors, APlanarFloorShowsNothingOfWhatIsBehindAWall) {
    for (const float roughness : {0.0f, 0.2f, 0.5f}) {
        Scene scene = walledPlanarFloor(roughness);
        // The eye is behind this one, so it hides nothing.
        addObject(scene, makeQuad({9, 0, 0.9f}, {-18, 0, 0}, {0, 9, 0}));
        const HdrImage picture = draw(scene, {.size = {96, 96}, .api = GetParam()});
        for (int i = 30 * 96; i < 66 * 96; ++i)
            ASSERT_TRUE(near(glm::vec3(picture.pixels[i]), {0, 1, 0}, 0.05f)) << roughness;
    }
}

TEST(PlanarMirror, ShowsAPostSharpAtItsFootAndBlurredHigherUp) {
    Scene scene = litFloor({.shading = Shading::Pbr, .metallic = 1, .roughness = 0.3f}, 0);
    scene.meshes[0].positions = floorMesh(9).positions;
    scene.instances[0].planarReflection = true;
    scene.reflections.planarResolution = 1;
    addObject(scene, makeQuad({-3, 0, -3}, {3, 0, 0}, {0, 9, 0}), {.shading = Shading::Unlit});
    addObject(scene, makeQuad({0, 0, -3}, {3, 0, 0}, {0, 9, 0}), {.shading = Shading::Unlit, .color = glm::vec3(0)});
    scene.camera = {.position = {0, 1, 0}, .lookAt = {0, 0, -3}};
    const HdrImage picture = draw(scene, {.size = {128, 128}});
    EXPECT_LT(picture.at(65, 67).r, 0.02f);
    EXPECT_GT(picture.at(65, 120).r, 0.2f);
}

TEST(PlanarMirror, IsBlurredByRoughnessAndBentByTheNormalMap) {
    const HdrImage rough = draw(planarFloor({.shading = Shading::Pbr, .metallic = 1, .roughness = 0.6f}));
    EXPECT_GT(floorAt(rough, 0, -0.5f).r, 0.1f);
    EXPECT_LT(floorAt(rough, 0.17f, -0.5f).r, 0.9f);

    Scene scene = planarFloor(kMirror);
    scene.materials[0].map(MapSlot::Normal) = addMap(scene, normalTexel({0.3f, 0, 1}));
    EXPECT_GT(floorAt(draw(scene), -0.05f, -0.5f).r, 0.9f);
}

}  // namespace
}  // namespace sconce::test
