// The sky and emitters that have switches: as they are seen, as they light what is unbaked, and in cubemaps.

#include "../levels.hpp"
#include "sconce/import.hpp"
#include "sconce/load.hpp"
#include "sconce/shapes.hpp"
#include "support/draw.hpp"
#include "support/files.hpp"
#include "support/near.hpp"

namespace sconce::test {
namespace {

const Light kSkySwitch{.name = "sky", .type = LightType::Sky, .mode = LightMode::Switchable};
const Light kPanelSwitch{.name = "panel", .type = LightType::Emission, .mode = LightMode::Switchable};

glm::vec3 seenFrom(Stage& stage, const glm::vec3& eye, const glm::vec3& at) {
    stage.view.camera = {.position = eye, .lookAt = at, .fov = 10};
    return middleOf(stage.draw());
}

// A floor, with a panel above it that glows downwards by the second of the scene's lights.
Scene panelOverFloor(const Material& floor) {
    Scene scene;
    scene.lights = {kSkySwitch, kPanelSwitch};
    addObject(scene, makeQuad({-3, 0, 3}, {6, 0, 0}, {0, 0, -6}), floor);
    addObject(scene, makeQuad({-1, 3, -1}, {2, 0, 0}, {0, 0, 2}),
              {.color = glm::vec3(0), .emission = {4, 2, 1}, .emissionSwitch = 1});
    return scene;
}

TEST(SwitchedGlow, AnUnbakedSkyOfAnyKindAndAnEmitterFollowTheirSwitches) {
    for (const SkyType type : {SkyType::Color, SkyType::Gradient, SkyType::Image}) {
        Scene scene = panelOverFloor(lambert(glm::vec3(0.5f)));
        const glm::vec3 even(2);
        scene.sky = {type, even, even, even, even, HdrImage(8, 4, glm::vec4(even, 1))};
        Stage stage(scene);
        EXPECT_TRUE(near(seenFrom(stage, {0, 1, 0}, {0, 0, 0}), glm::vec3(1), 0.02f)) << "no switch is a lamp";
        EXPECT_TRUE(near(seenFrom(stage, {0, 1, 0}, {0, 3, 0}), {4, 2, 1}, 0.01f));
        stage.world.set("sky", 0.5f);
        stage.world.setLightColor("sky", {1, 0.5f, 0});
        stage.world.set("panel", 0.25f);
        stage.world.setLightColor("panel", {0, 1, 2});
        EXPECT_TRUE(near(seenFrom(stage, {0, 1, 0}, {5, 2, 0}), {1, 0.5f, 0}, 0.01f));
        EXPECT_TRUE(near(seenFrom(stage, {0, 1, 0}, {0, 0, 0}), {0.5f, 0.25f, 0}, 0.01f));
        EXPECT_TRUE(near(seenFrom(stage, {0, 1, 0}, {0, 3, 0}), {0, 0.5f, 0.5f}, 0.01f));
    }
}

TEST(SwitchedGlow, AnEmitterThatIsTheOnlyLightTakesItsStandInLampWithIt) {
    Stage stage(panelOverFloor(lambert(glm::vec3(0.5f))));
    const glm::vec3 lit = seenFrom(stage, {0, 1, 0}, {0, 0, 0});
    EXPECT_GT(lit.r, 0.1f);
    stage.world.set("panel", 0.5f);
    EXPECT_TRUE(near(seenFrom(stage, {0, 1, 0}, {0, 0, 0}), lit / 2.0f, 0.002f));
}

TEST(SwitchedGlow, ABakedFolderDimsEachInAMirrorAsItDoesInSight) {
    Scene scene = panelOverFloor({.shading = Shading::Pbr, .metallic = 1, .roughness = 0});
    scene.sky.color = {0, 0.5f, 1};
    scene.reflections = {.cubemaps = {{.position = {0, 1, 0}, .box = {{-9, 0, -9}, {9, 3, 9}}, .turn = 20}},
                         .size = 16};
    const TempFolder folder;
    saveBakedLevel(bake(scene, {.atlas = 32, .samples = 8}), folder / "level");
    Stage stage(loadLevel(folder / "level"));
    EXPECT_EQ(stage.world.scene().baked->cubemaps.at(0).turn, 20);
    for (const auto& [sky, panel] : {std::pair(1.0f, 1.0f), {0.5f, 0}, {0, 0.25f}}) {
        stage.world.set("sky", sky);
        stage.world.set("panel", panel);
        EXPECT_TRUE(near(seenFrom(stage, {0, 1, 0}, {0, 3, 0}), panel * glm::vec3(4, 2, 1), 0.01f));
        EXPECT_TRUE(near(seenFrom(stage, {0, 1, 0}, {0, 0, 0}), panel * glm::vec3(4, 2, 1), 0.05f));
        EXPECT_TRUE(near(seenFrom(stage, {0, 1, 0}, {2, 0, 0}), sky * scene.sky.color, 0.02f));
    }
}

TEST(SwitchedGlow, AWorldRefusesWhatWouldLeaveASwitchAstray) {
    Scene scene = panelOverFloor({});
    World world(scene);
    EXPECT_THROW(world.setLight(1, {.name = "panel"}), Error);
    EXPECT_THROW(world.addLight(kSkySwitch), Error);
    EXPECT_THROW(world.addMaterial({.emissionSwitch = 0}), Error);
    EXPECT_THROW(world.addMaterial({.emissionSwitch = 2}), Error);
    const int copy = world.addPrefab("copy", scene);
    EXPECT_EQ(world.scene().materials[world.scene().prefabs[copy].parts[1].material].emissionSwitch, -1);
    scene.lights.push_back(kSkySwitch);
    EXPECT_THROW(World{scene}, Error);
}

}  // namespace
}  // namespace sconce::test
