// The light of an emission or a sky that has a switch, against closed forms and against a bake that has it fixed.

#include "../levels.hpp"
#include "core/color.hpp"
#include "core/math.hpp"
#include "scene/probe_light.hpp"
#include "sconce/baked_light.hpp"
#include "sconce/shapes.hpp"
#include "support/compare.hpp"
#include "support/draw.hpp"
#include "world/light/probe_field.hpp"

namespace sconce::test {
namespace {

constexpr Shot kLightOnly{.show = Show::Lighting, .size = {48, 48}};

int addSwitch(Scene& scene, LightType type, const std::string& name) {
    scene.lights.push_back({.name = name, .type = type, .mode = LightMode::Switchable});
    return static_cast<int>(scene.lights.size()) - 1;
}

void addGlowingBox(Scene& scene, const glm::vec3& corner, const glm::vec3& emission, int emissionSwitch = -1) {
    addObject(scene, makeBox(corner, corner + 0.3f), {.emission = emission, .emissionSwitch = emissionSwitch});
}

// The floor and the walls of one room, from beside its doorways.
HdrImage pictureOfRoom(Stage& stage, int room) {
    const float x = kRoomLength * static_cast<float>(room) + 2;
    stage.view.camera = {.position = {x, 1.4f, -0.8f}, .lookAt = {x, 0.4f, 2}, .fov = 70};
    return stage.draw();
}

glm::vec3 lightInTheAir(const World& world, const glm::vec3& point) {
    return world::ProbeField(world::State::of(world)).lightAround(point);
}

// With the switches on, the door shut and then open.
void expectAlike(const Scene& switched, const Scene& fixed) {
    const auto measure = [](const Scene& scene) {
        Stage stage(baked(scene, {.atlas = 144, .samples = 48, .targets = {Target::Float}}), kLightOnly);
        std::vector<std::pair<HdrImage, float>> rooms;
        for (const int room : {0, 1}) {
            stage.world.set("0", static_cast<float>(room));
            const glm::vec3 point(kRoomLength * static_cast<float>(room) + 1.5f, 1, 0);
            rooms.emplace_back(pictureOfRoom(stage, room), brightness(lightInTheAir(stage.world, point)));
        }
        return rooms;
    };
    const auto expected = measure(fixed), found = measure(switched);
    for (std::size_t room = 0; room < found.size(); ++room) {
        const Difference difference = compare(found[room].first, expected[room].first);
        EXPECT_LT(difference.error, 0.04) << "room " << room;
        EXPECT_NEAR(difference.light, 1, 0.02) << "room " << room;
        EXPECT_NEAR(found[room].second, expected[room].second, 0.03f * expected[room].second) << "room " << room;
    }
}

TEST(SwitchedEmission, FillsAGlowingRoomAsTheSeriesSays) {
    Scene scene;
    const int glow = addSwitch(scene, LightType::Emission, "glow");
    addRoom(scene, {{0, 0, -2}, {4, 3, 2}}, {.color = glm::vec3(0.5f), .emission = {1, 2, 3}, .emissionSwitch = glow});
    for (const auto& [bounces, times] : {std::pair(0, 1.0f), {1, 1.5f}, {100, 2.0f}}) {
        SCOPED_TRACE(bounces);
        Stage stage(baked(scene, {.atlas = 48, .samples = 32, .bounces = bounces, .targets = {Target::Float}}),
                    kLightOnly);
        const glm::vec3 onWalls = meanOf(pictureOfRoom(stage, 0));
        EXPECT_NEAR(onWalls.r, times, 0.015f * times);
        EXPECT_NEAR(onWalls.b, 3 * times, 0.045f * times);
        EXPECT_NEAR(lightInTheAir(stage.world, {2, 1.5f, 0}).g, 2 * times, 0.06f * times);

        stage.world.set("glow", 0);
        EXPECT_EQ(meanOf(pictureOfRoom(stage, 0)), glm::vec3(0));
        EXPECT_EQ(lightInTheAir(stage.world, {2, 1.5f, 0}), glm::vec3(0));
    }
}

TEST(SwitchedEmission, LightsRoomsAndProbesAsAFixedOneDoes) {
    Scene fixed = roomsInARow(2);
    addDoor(fixed, 0);
    Scene switched = fixed;
    addGlowingBox(fixed, {1, 2, 0}, {60, 40, 20});
    addGlowingBox(switched, {1, 2, 0}, {60, 40, 20}, addSwitch(switched, LightType::Emission, "box"));
    expectAlike(switched, fixed);
}

TEST(SwitchedEmission, SwitchesOnlyItsOwnMaterials) {
    Scene scene = roomsInARow(2);
    addDoor(scene, 0);
    addGlowingBox(scene, {1, 2, -1}, {50, 0, 0});
    addGlowingBox(scene, {1, 2, 0}, {0, 50, 0}, addSwitch(scene, LightType::Emission, "green"));
    addGlowingBox(scene, {1, 2, 1}, {0, 0, 50}, addSwitch(scene, LightType::Emission, "blue"));
    Stage stage(baked(scene, {.atlas = 64, .samples = 16, .targets = {Target::Float}}), kLightOnly);
    stage.world.set("0", 1);
    const glm::vec3 all = meanOf(pictureOfRoom(stage, 1));
    EXPECT_GT(-maxComponent(-all), 0);
    stage.world.set("green", 0);
    stage.world.set("blue", 0.5f);
    const glm::vec3 left = meanOf(pictureOfRoom(stage, 1));
    EXPECT_NEAR(left.r, all.r, 0.01f * all.r);
    EXPECT_EQ(left.g, 0);
    EXPECT_NEAR(left.b, all.b / 2, 0.01f * all.b);
}

TEST(SwitchedSky, LightsOpenGroundAndItsLightPlane) {
    Scene scene;
    addObject(scene, makeQuad({0, 0, 4}, {4, 0, 0}, {0, 0, -6}), lambert(glm::vec3(0.5f)));
    scene.sky.color = {1, 2, 3};
    scene.probeSettings.type = ProbeType::Plane;
    scene.camera = {.position = {2, 2, 0}, .lookAt = {2, 0, 0}, .fov = 40};
    addSwitch(scene, LightType::Sky, "sky");
    const Scene level = baked(scene, {.atlas = 32, .samples = 8, .targets = {Target::Float}});
    EXPECT_EQ(meanOf(level.baked->lightPlane->light), glm::vec3(0));
    const std::vector<LayerTile>& tiles = level.baked->layers.at(0).tiles;
    const auto onPlane = std::ranges::find(tiles, LayerTile::kLightPlane, &LayerTile::page);
    ASSERT_NE(onPlane, tiles.end());
    EXPECT_NEAR(onPlane->scale * square(static_cast<float>(onPlane->codes[0].b)), 3, 0.06f);

    Stage stage(level, kLightOnly);
    EXPECT_NEAR(meanOf(stage.draw()).g, 2, 0.03f);
    stage.world.set("sky", 0);
    EXPECT_EQ(meanOf(stage.draw()), glm::vec3(0));
}

TEST(SwitchedSky, ComesThroughDoorsAsAFixedOneDoes) {
    Scene fixed = roomsInARow(2);
    Mesh& shell = fixed.meshes[0];
    for (std::size_t i = shell.indices.size(); i > 0; i -= 3) {
        const auto end = shell.indices.begin() + static_cast<int>(i);
        if (shell.normals[end[-1]].y < 0) shell.indices.erase(end - 3, end);
    }
    addObject(fixed, makeQuad({4, kRoomHeight, -2}, {4, 0, 0}, {0, 0, 4}), lambert(glm::vec3(0.6f)));
    addDoor(fixed, 0);
    fixed.sky.type = SkyType::Gradient;
    Scene switched = fixed;
    addSwitch(switched, LightType::Sky, "sky");
    expectAlike(switched, fixed);
}

TEST(SwitchableLights, CountInTheReportsNoiseAndSize) {
    Scene scene = roomsInARow(2);
    scene.lights = {lampAt({2, 2.5f, 0})};
    const BakeOptions options{.atlas = 64, .samples = 16, .targets = {Target::Float}};
    const BakeReport fixed = bake(scene, options).report;
    scene.lights[0].mode = LightMode::Switchable;
    const BakeReport switched = bake(scene, options).report;
    EXPECT_NEAR(switched.noise, fixed.noise, 0.2f * fixed.noise);
    EXPECT_EQ(fixed.layerBytes, 0U);
    EXPECT_GE(switched.layerBytes, 3 * switched.layerTexels);
    EXPECT_GT(switched.layerTexels, 0U);
}

}  // namespace
}  // namespace sconce::test
