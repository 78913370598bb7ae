// Area lights and profiles, from the bake to the picture.

#include "../levels.hpp"
#include "core/color.hpp"
#include "scene/light_shape.hpp"
#include "sconce/import.hpp"
#include "sconce/shapes.hpp"
#include "support/area_light.hpp"
#include "support/draw.hpp"
#include "support/files.hpp"

namespace sconce::test {
namespace {

constexpr Shot kLightShot{.show = Show::Lighting, .size = {9, 9}};

Scene blackFloorUnder(const Light& light) {
    Scene scene;
    addObject(scene, makeQuad({-3, 0, 3}, {6, 0, 0}, {0, 0, -6}), lambert(glm::vec3(0)));
    scene.lights = {light};
    return scene;
}

float lightOnFloor(Stage& stage, float x, float z, float y = 0) {
    stage.view.camera = {.position = {x, y + 0.2f, z}, .lookAt = {x, y, z}, .fov = 1};
    return middleOf(stage.draw()).r;
}

Light washerAt(float height, LightMode mode) {
    Light light = importScene("tests/data/source/profiles.json").lights[0];
    light.position.y = height;
    light.mode = mode;
    return light;
}

// The file has 500, 180 and 60 candela at 45 degrees, towards its planes 0, 90 and 180.
void expectWasher(Stage& stage, float share) {
    const float perCandela = std::sqrt(0.5f) / (2 * 4 * kPi);
    EXPECT_NEAR(lightOnFloor(stage, 2, 0) / perCandela, 500, 500 * share);
    EXPECT_NEAR(lightOnFloor(stage, 0, 2) / perCandela, 180, 180 * share);
    EXPECT_NEAR(lightOnFloor(stage, -2, 0) / perCandela, 60, 60 * share);
}

TEST(AreaLights, InRealTimeGiveTheirFormFactorNearAndFar) {
    for (const Api api : {Api::Gl, Api::Gles}) {
        Stage stage(blackFloorUnder({.type = LightType::Area}), {.show = Show::Lighting, .size = {9, 9}, .api = api});
        for (const auto& [height, half] : {std::pair(1.0f, glm::dvec2(0.6, 0.3)), std::pair(0.01f, glm::dvec2(2, 1)),
                                           std::pair(2.0f, glm::dvec2(1e-3)), std::pair(2.0f, glm::dvec2(1e3))}) {
            const auto radiance = static_cast<float>(1 / std::min(half.x * half.y, 1.0));
            stage.world.setLight(
                0, {.type = LightType::Area, .intensity = radiance, .position = {0, height, 0}, .size = 2.0 * half});
            for (const glm::dvec2 at : {glm::dvec2(0), glm::dvec2(1.5, 0.5)}) {
                const float expected = radiance * lightUnderRectangle(-half - at, half - at, height);
                EXPECT_NEAR(lightOnFloor(stage, at.x, at.y), expected, 0.01f * expected) << height << " " << half.x;
            }
        }
        stage.world.setLight(0, {.type = LightType::Area, .position = {0, 1, 0}, .direction = {0, 1, 0}});
        EXPECT_EQ(lightOnFloor(stage, 0, 0), 0);
    }
}

TEST(AreaLights, InRealTimeCastAShadow) {
    Scene scene = blackFloorUnder({.type = LightType::Area, .position = {0, 2, 0}, .size = {0.2f, 0.2f}});
    addObject(scene, makeBox({0.5f, 1, -1}, {2, 1.1f, 1}), lambert(glm::vec3(0)));
    Stage stage(std::move(scene), kLightShot);
    EXPECT_GT(lightOnFloor(stage, -2.5f, 0), 0);
    EXPECT_EQ(lightOnFloor(stage, 2.5f, 0), 0);
}

TEST(AreaLights, LightActorsAndSwitchInEveryMode) {
    for (const LightMode mode : {LightMode::Baked, LightMode::Switchable, LightMode::Dynamic}) {
        Scene scene = roomsInARow(1);
        for (Material& material : scene.materials) material.color = glm::vec3(0);
        scene.lights = {{.name = "a", .type = LightType::Area, .mode = mode, .position = {2, kRoomHeight, 0}}};
        addObject(scene, makeBox({1.9f, 0.8f, -0.1f}, {2.1f, 1, 0.1f}), lambert(glm::vec3(0))).kind =
            ObjectKind::Dynamic;
        Stage stage(baked(scene, {.atlas = 64, .samples = 16, .targets = {Target::Float}}), kLightShot);
        const float onFloor = lightUnderRectangle({0.5, -0.5}, {1.5, 0.5}, kRoomHeight);
        const float onActor = lightUnderRectangle({-0.5, -0.5}, {0.5, 0.5}, kRoomHeight - 1);
        EXPECT_NEAR(lightOnFloor(stage, 1, 0), onFloor, 0.02f * onFloor);
        EXPECT_NEAR(lightOnFloor(stage, 2, 0, 1), onActor, 0.1f * onActor);
        if (mode == LightMode::Baked) continue;
        stage.world.set("a", 0.5f);
        EXPECT_NEAR(lightOnFloor(stage, 1, 0), onFloor / 2, 0.02f * onFloor);
    }
}

TEST(AreaLights, ShineThroughOpenDoorsAsIfThereWereNone) {
    Scene scene = roomsInARow(3);
    scene.lights = {{.type = LightType::Area, .position = {0.5f, 1.5f, 0}, .direction = {1, 0, 0}, .size = {3, 2}}};
    const auto lightInLastRoom = [](Stage& stage) {
        stage.view.camera = {.position = {10, 1.2f, 0}, .lookAt = {12, 1, 0}, .fov = 60};
        return brightness(meanOf(stage.draw()));
    };
    float expected = 0;
    {
        Stage doorless(baked(scene), {.show = Show::Lighting});
        expected = lightInLastRoom(doorless);
    }
    addDoor(scene, 0);
    addDoor(scene, 1);
    Stage stage(baked(scene), {.show = Show::Lighting});
    stage.world.set("0", 1);
    EXPECT_LT(lightInLastRoom(stage), 0.005f * expected);
    stage.world.set("1", 1);
    EXPECT_NEAR(lightInLastRoom(stage), expected, 0.06f * expected);
}

TEST(Profiles, ShapeRealTimeLightAndFollowAGamesChanges) {
    for (const Api api : {Api::Gl, Api::Gles}) {
        Stage stage(blackFloorUnder(washerAt(2, LightMode::Baked)),
                    {.show = Show::Lighting, .size = {9, 9}, .api = api});
        expectWasher(stage, 0.01f);

        Image<float> pencil(4, 721);  // Half as bright a quarter of a degree out, a quarter turn from the tangent.
        pencil.at(1, 1) = 0.5f;
        const LightId added =
            stage.world.addLight({.intensity = 4e4f * kPi, .position = {0, 100, 0}, .profile = pencil});
        const float aside = 100 * std::tan(kPi / 720);
        EXPECT_NEAR(lightOnFloor(stage, 0, -aside) - lightOnFloor(stage, 0, aside), 2, 0.1f);
        stage.world.removeLight(added);
        expectWasher(stage, 0.01f);
    }
}

TEST(Profiles, AndAreaLightsSurviveInTheBakedFolder) {
    for (const LightMode mode : {LightMode::Switchable, LightMode::Dynamic}) {
        Scene scene = blackFloorUnder(washerAt(2, mode));
        scene.lights.push_back(washerAt(-2, mode));
        scene.lights.push_back({.type = LightType::Area,
                                .mode = mode,
                                .position = {0, -1, 0},
                                .tangent = {0, 0, 1},
                                .size = {2, 1},
                                .round = true});
        const TempFolder folder;
        saveBakedLevel(bake(scene, {.atlas = 128, .samples = 4, .targets = {Target::Float}}), folder / "level");
        EXPECT_FALSE(std::filesystem::exists(folder / "level/profiles/1.f32"));
        Stage stage(loadLevel(folder / "level"), kLightShot);
        expectWasher(stage, 0.03f);
        const std::vector<Light>& lights = stage.world.scene().lights;
        EXPECT_TRUE(areSameProfile(lights[1].profile, scene.lights[1].profile));
        EXPECT_EQ(std::tuple(lights[2].type, lights[2].tangent, lights[2].size, lights[2].round),
                  std::tuple(LightType::Area, glm::vec3(0, 0, 1), glm::vec2(2, 1), true));
    }
}

}  // namespace
}  // namespace sconce::test
