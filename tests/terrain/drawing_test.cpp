#include <glm/ext/matrix_transform.hpp>

#include "grounds.hpp"
#include "render/scenes.hpp"
#include "sconce/bake.hpp"
#include "sconce/import.hpp"
#include "sconce/load.hpp"
#include "sconce/shapes.hpp"
#include "support/baked_light.hpp"
#include "support/files.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(TerrainDrawing);

float flat(float /*x*/, float /*z*/) {
    return 0;
}

// A wall of 20 metres along Z, through the origin.
float ridge(float x, float /*z*/) {
    return std::abs(x) < 2.1f ? 20 : 0;
}

Scene seenFromAbove(Scene scene) {
    scene.camera = cameraAbove(2000, 50);
    return scene;
}

TEST_P(TerrainDrawing, DepthFromAboveIsThatOfTheHeights) {
    for (const glm::ivec2 samples : {glm::ivec2(2, 2), glm::ivec2(5, 3), glm::ivec2(3, 5), glm::ivec2(150, 97)}) {
        Scene scene = groundScene(samples, {400, 300}, hills);
        scene.camera = cameraAbove(1000, 210);
        // Each pixel is compared with one ray, through its centre.
        const HdrImage depth = draw(scene, {.show = Show::Depth, .api = GetParam(), .options = kOneSample});
        for (int i = 0; i < 33 * 33; ++i) {
            const glm::vec3 ray = rayFromAbove(scene.camera, 33, i % 33, i / 33);
            const std::optional<TerrainHit> hit = castRay(*scene.terrain, scene.camera.position, ray);
            ASSERT_EQ(depth.pixels[i].a, hit ? 1 : 0) << i;
            ASSERT_NEAR(depth.pixels[i].r, hit ? 1000 - hit->position.y : 0, 0.2f) << i;
        }
    }
}

TEST_P(TerrainDrawing, NoBackgroundShowsThroughAsTheCameraSweepsPastASpike) {
    Scene scene = groundScene({513, 400}, {3000, 3000}, hills);
    scene.terrain->heights.at(256, 192) += 150;
    Stage stage(scene, {.show = Show::Depth, .size = {240, 160}, .api = GetParam()});
    for (int step = 0; step < 12; ++step) {
        const glm::vec3 eye(40.0f * step - 200, 300 + 37.0f * step, 500 - 31.0f * step);
        stage.view.camera = {.position = eye, .lookAt = {0, 0, 0}, .fov = 25};
        for (const glm::vec4& pixel : stage.draw().pixels) ASSERT_EQ(pixel.a, 1) << step;
    }
}

TEST_P(TerrainDrawing, LightFallsOnTheFullResolutionNormalsFromAnyDistance) {
    Scene scene = groundScene({513, 513}, {512, 512}, [](float x, float) { return 0.4f * std::sin(x * kPi / 4); });
    scene.lights = {sunFrom({1, 1, 0})};
    scene.sky.color = glm::vec3(0.25f);
    scene.camera = cameraAbove(3000, 3);
    const HdrImage light = draw(scene, shot(Show::Lighting));
    for (int x = 0; x < 33; ++x) {
        const glm::vec3 normal = normalAt(*scene.terrain, {3000 * rayFromAbove(scene.camera, 33, x, 16).x, 0});
        EXPECT_NEAR(light.at(x, 16).r, 0.25f + (normal.x + normal.y) / std::sqrt(2.0f), 0.01f);
    }
}

TEST_P(TerrainDrawing, AGradientSkyLightsTheGroundAsItDoesAMesh) {
    Scene scene = seenFromAbove(groundScene({2, 2}, {200, 200}, [](float x, float) { return 0.75f * x; }));
    scene.sky.type = SkyType::Gradient;
    const glm::vec3 onGround = middleColor(scene, shot(Show::Lighting));
    scene.terrain.reset();
    addObject(scene, makeQuad({-40, -30, 50}, {80, 60, 0}, {0, 0, -100}));
    EXPECT_TRUE(within(onGround, middleColor(scene, shot(Show::Lighting)), 0.04f));
}

TEST_P(TerrainDrawing, GroundAndObjectsShadeEachOther) {
    Scene scene = seenFromAbove(groundScene({201, 201}, {200, 200}, ridge));
    scene.lights = {sunFrom({-1, 1, 0}, std::sqrt(2.0f))};
    addObject(scene, makeBox({10, 0, -40}, {16, 4, -30}));   // In the ridge's shadow.
    addObject(scene, makeBox({-40, 0, 20}, {-30, 15, 40}));  // In the sun.
    Stage stage(scene, {.show = Show::Lighting, .size = {100, 100}, .api = GetParam()});
    const HdrImage light = stage.draw();
    const auto lightAt = [](const HdrImage& image, int x, int z) { return image.at(50 + x, 50 + z).r; };
    EXPECT_NEAR(lightAt(light, 19, 0), 0, 0.01f);
    EXPECT_NEAR(lightAt(light, 24, 0), 1, 0.01f);
    EXPECT_NEAR(lightAt(light, -10, 0), 1, 0.01f);
    EXPECT_NEAR(lightAt(light, 13, -35), 0, 0.01f);
    EXPECT_NEAR(lightAt(light, -20, 30), 0, 0.01f);
    EXPECT_NEAR(lightAt(light, -35, 30), 1, 0.01f);

    stage.world.setLight(0, sunFrom({1, 1, 0}, std::sqrt(2.0f)));
    const HdrImage later = stage.draw();
    EXPECT_NEAR(lightAt(later, 19, 0), 1, 0.01f);
    EXPECT_NEAR(lightAt(later, -10, 0), 0, 0.01f);
}

TEST_P(TerrainDrawing, ALightmapLiesWhereItsRectangleSays) {
    Scene scene = seenFromAbove(groundScene({9, 9}, {100, 100}, flat));
    editLight(scene).lightmaps = {
        {.scale = 2,
         .light = {.width = 4, .height = 1, .mips = {{9, 9, 9, 9, 9, 9, 9, 9, 0, 0, 0, 0, 255, 255, 255, 255}}}}};
    scene.terrain->lightmap = 0;
    scene.terrain->lightmapRect = {0.25f, 0, 0.625f, 0.5f};
    scene.lights = {sunFrom({0, 1, 0})};  // The lightmap holds it already.
    const HdrImage light = draw(scene, shot(Show::Lighting));
    for (const int x : {0, 16, 32}) EXPECT_NEAR(light.at(x, 5).r, 2 * (x + 0.5f) / 33, 0.02f);
}

TEST_P(TerrainDrawing, TheGroundInABakedHutIsBlackRightUpToItsWalls) {
    Scene scene = groundScene({9, 9}, {60, 60}, flat);
    const glm::mat4 turn = glm::rotate(glm::mat4(1), 0.4f, {0, 1, 0});
    Mesh hut = makeBox({-2, -1, -2}, {2, 3, 2});
    flipFaces(hut);
    addObject(scene, hut, {.color = glm::vec3(0)}, turn);
    scene.lights = {sunFrom({0, 1, 0})};
    scene.camera = cameraAbove(2000, 4);
    for (const Target target : {Target::Desktop, Target::Mobile}) {
        const TempFolder folder;
        saveBakedLevel(bake(scene, {.atlas = 96, .targets = {target}}), folder / "level");
        Scene level = loadLevel(folder / "level");
        level.instances.clear();  // The camera then sees the ground on both sides of the walls.
        const HdrImage light = draw(level, shot(Show::Lighting));
        for (int i = 0; i < 33 * 33; ++i) {
            const glm::vec3 local = 2000.0f * rayFromAbove(scene.camera, 33, i % 33, i / 33) * glm::mat3(turn);
            const float beyond = std::max(std::abs(local.x), std::abs(local.z)) - 2;
            if (std::abs(beyond) < 0.02f) continue;
            ASSERT_NEAR(light.pixels[i].g, beyond > 0 ? 1 : 0, beyond > 0 ? 0.02f : 0) << i;
        }
    }
}

TEST_P(TerrainDrawing, CutsThatLeadInACircleAreRefused) {
    Scene scene = groundScene({9, 9}, {60, 60}, flat);
    editLight(scene).lightmaps = {{.light = {.width = 1, .height = 1, .mips = {Bytes(4)}}}};
    scene.terrain->lightmap = 0;
    scene.terrain->lightmapCuts = {.tiles = {{}}, .nodes = {{.behind = 1}, {.behind = 1}, {}}};
    EXPECT_THROW(draw(scene, shot(Show::Lighting)), Error);
}

TEST_P(TerrainDrawing, LayersFollowHeightAndSlope) {
    Scene scene =
        seenFromAbove(groundScene({101, 101}, {100, 100}, [](float x, float) { return std::clamp(x, -15.0f, 15.0f); }));
    scene.materials = {{.color = {0.5f, 0, 0}}, {.color = {0, 0.5f, 0}}, {}};
    scene.materials[2].map(MapSlot::Color) = addMap(scene, BytePixel(0, 0, 188, 255));
    scene.terrain->layers = {{0}, {.material = 1, .height = {.from = 10}}, {.material = 2, .slope = {.from = 30}}};
    const HdrImage albedo = draw(scene, shot(Show::Albedo));
    EXPECT_TRUE(near(glm::vec3(albedo.at(3, 16)), {0.5f, 0, 0}, 0.1f));
    EXPECT_TRUE(near(glm::vec3(albedo.at(16, 16)), {0, 0, 0.5f}, 0.1f));
    EXPECT_TRUE(near(glm::vec3(albedo.at(29, 16)), {0, 0.5f, 0}, 0.1f));
}

TEST_P(TerrainDrawing, AMapIsNotStretchedDownACliff) {
    Scene scene =
        groundScene({101, 101}, {100, 100}, [](float, float z) { return std::clamp(-10 * z, -50.0f, 50.0f); });
    scene.materials[0].map(MapSlot::Color) =
        addMap(scene, paint(32, 32, [](int x, int y) { return BytePixel((x / 4 + y / 4) % 2 * 150 + 50); }));
    scene.camera = {.position = {0, 0, 10}, .lookAt = {0, 0, 0}, .fov = 40};
    const HdrImage albedo = draw(scene, {.show = Show::Albedo, .size = {96, 96}, .api = GetParam()});
    glm::vec2 change(0);
    for (int i = 0; i < 95 * 95; ++i) {
        const int x = i % 95, y = i / 95;
        change += glm::abs(glm::vec2(albedo.at(x + 1, y).r, albedo.at(x, y + 1).r) - albedo.at(x, y).r);
    }
    EXPECT_GT(change.x, 100);
    EXPECT_NEAR(change.y / change.x, 1, 0.2f);
}

TEST_P(TerrainDrawing, WaterHasTheHeightAndNormalOfItsWaves) {
    Scene scene{.water = Water{.level = 12, .waves = {{0.3f, 20, {1, 0}, 2}, {0.5f, 31, {-1, 2}, 3}}},
                .camera = cameraAbove(300, 40)};
    Stage stage(scene, shot(Show::Depth));
    stage.world.advance(1234.5);
    const HdrImage depth = stage.draw();
    stage.view.show = Show::Normal;
    const HdrImage normals = stage.draw();
    for (int i = 0; i < 33 * 33; ++i) {
        const glm::vec3 point =
            scene.camera.position + rayFromAbove(scene.camera, 33, i % 33, i / 33) * depth.pixels[i].r;
        ASSERT_NEAR(point.y, heightAt(*scene.water, {point.x, point.z}, 1234.5), 0.002f);
        ASSERT_TRUE(near(glm::vec3(normals.pixels[i]), normalAt(*scene.water, {point.x, point.z}, 1234.5), 0.002f));
    }
}

TEST_P(TerrainDrawing, WaterReachesTheHorizonAndMirrorsMoreAtAGlance) {
    Scene scene{.water = Water{.waves = {{0.01f, 20}}, .color = glm::vec3(0), .ripples = 0}};
    scene.sky.color = glm::vec3(1);
    scene.camera = {.position = {0, 2, 0}, .lookAt = {0, 2, -1}, .fov = 120};
    const HdrImage picture = draw(scene, {.size = {64, 200}, .api = GetParam()});
    for (int y = 0; y < 200; ++y) ASSERT_NEAR(picture.at(5, y).a, y < 100 ? 0 : 1, 1e-4f) << y;
    EXPECT_GT(picture.at(32, 101).r, 0.5f);
    EXPECT_NEAR(picture.at(32, 199).r, 0.02f, 0.002f);
}

TEST_P(TerrainDrawing, WaterMirrorsTheLandAndShowsItsBedOnlyWhereItIsShallow) {
    Scene scene = groundScene({3, 3}, {800, 800}, [](float, float z) { return -0.5f * z; });
    scene.materials[0].color = {1, 0, 0};
    scene.water = Water{.color = glm::vec3(0), .ripples = 0};
    scene.ambient = glm::vec3(1);
    scene.camera = {.position = {0, 5, 200}, .lookAt = {0, 0, 150}};
    const glm::vec3 mirrored = middleColor(scene, shot());
    EXPECT_GT(mirrored.r, 0.25f);
    EXPECT_EQ(mirrored.g, 0);

    scene.camera = cameraAbove(500, 33);
    const HdrImage above = draw(scene, shot());
    EXPECT_NEAR(above.at(16, 19).r / above.at(16, 10).r, std::exp(-1.0f), 0.1f);  // As deep as the clarity.
    EXPECT_LT(above.at(16, 32).r, 0.04f);
}

TEST_P(TerrainDrawing, APlanarFloorMirrorsTheLandFromTheFirstFrame) {
    Scene scene = groundScene({3, 3}, {800, 800}, [](float, float z) { return -0.5f * z; });
    scene.materials[0].color = {1, 0, 0};
    scene.ambient = glm::vec3(1);
    addObject(scene, makeQuad({-90, 0, 190}, {180, 0, 0}, {0, 0, -90}),
              {.shading = Shading::Pbr, .metallic = 1, .roughness = 0})
        .planarReflection = true;
    scene.camera = {.position = {0, 5, 200}, .lookAt = {0, 0, 150}};
    const glm::vec3 mirrored = middleColor(scene, shot());
    EXPECT_GT(mirrored.r, 0.5f);
    EXPECT_LT(mirrored.g, 0.01f);
}

TEST_P(TerrainDrawing, TheShoreOfAGentleSlopeIsStillFromAKilometre) {
    Scene scene = groundScene({257, 257}, {4000, 4000}, [](float x, float) { return 0.01f * x; });
    scene.water = Water{.color = {0, 0, 1}};
    Stage stage(scene, {.show = Show::Albedo, .size = {101, 41}, .api = GetParam()});
    for (int step = 0; step < 10; ++step) {
        stage.view.camera = {.position = {0, 15 + 30.0f * step, 1000 + 0.37f * step}, .lookAt = {0, 0, 0}, .fov = 0.5f};
        const HdrImage albedo = stage.draw();
        for (int i = 0; i < 101 * 41; ++i) {
            if (std::abs(i % 101 - 50) > 1) {
                ASSERT_EQ(albedo.pixels[i].r == 0, i % 101 < 50) << step << " " << i;
            }
        }
    }
}

}  // namespace
}  // namespace sconce::test
