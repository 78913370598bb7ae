// A masked sun, from the bake to the picture.

#include <gtest/gtest.h>

#include "../levels.hpp"
#include "core/math.hpp"
#include "sconce/shapes.hpp"
#include "support/draw.hpp"

namespace sconce::test {
namespace {

constexpr float kShade = 0.2f;

// A roof shades the floor where X is below 0.1. The texels are a quarter of a metre wide.
Scene halfShadedFloor() {
    Scene scene;
    addObject(scene, makeQuad({-4, 0, 4}, {8, 0, 0}, {0, 0, -8}), lambert(glm::vec3(0)));
    addObject(scene, makeQuad({-4, 3, 4}, {4.1f, 0, 0}, {0, 0, -8}), lambert(glm::vec3(0)));
    scene.lights = {{.type = LightType::Directional, .intensity = kPi},
                    {.type = LightType::Directional, .intensity = 2 * kShade * kPi, .direction = {-0.866f, -0.5f, 0}}};
    return scene;
}

float lightOnFloor(Stage& stage, float x, float z) {
    stage.view.camera = {.position = {x, 0.3f, z}, .lookAt = {x, 0, z}, .up = {0, 0, 1}, .fov = 10};
    return middleOf(stage.draw()).g;
}

TEST(MaskedSun, IsSharpOnEveryTargetAndAMovingShadowJoinsItWithoutALine) {
    Scene scene = halfShadedFloor();
    addObject(scene, makeBox({-1, 2, -1}, {1, 2.1f, 0}), lambert(glm::vec3(0))).kind = ObjectKind::Dynamic;
    for (const Target target : {Target::Desktop, Target::Float}) {
        Stage stage(baked(scene, {.texelsPerMetre = 4, .samples = 8, .targets = {target}}), {.show = Show::Lighting});
        EXPECT_NEAR(lightOnFloor(stage, 0.05f, 2), kShade, 0.02f);
        EXPECT_NEAR(lightOnFloor(stage, 0.15f, 2), kShade + 1, 0.02f);
        const float under = lightOnFloor(stage, -0.3f, -0.5f);  // It has the box's drop shadow too.
        EXPECT_NEAR(under, kShade, 0.01f);
        for (int step = -8; step <= 12; ++step)
            EXPECT_NEAR(lightOnFloor(stage, 0.025f * static_cast<float>(step), -0.5f), under, 0.002f) << step;
    }
}

TEST(MaskedSun, LeavesNoLineWhereADoorsShadowWas) {
    Scene scene = roomsInARow(2);
    addDoor(scene, 0);
    scene.instances.clear();
    addObject(scene, makeQuad({0, 0, 4}, {8, 0, 0}, {0, 0, -8}), lambert(glm::vec3(0)));
    scene.lights = {{.type = LightType::Directional, .intensity = kPi, .direction = {0.6f, -0.8f, 0}}};
    Stage stage(baked(scene, {.texelsPerMetre = 8, .samples = 16, .targets = {Target::Float}}),
                {.show = Show::Lighting});
    const Bounds doorway = stage.world.doorway(stage.world.findDoor("0"));
    const float x = doorway.max.x + 0.6f;
    ASSERT_LT(lightOnFloor(stage, x, doorway.center().z), 0.01f);
    stage.world.breakDoor(stage.world.findDoor("0"), {.splinters = 0});
    for (int step = -10; step <= 10; ++step)
        EXPECT_NEAR(lightOnFloor(stage, x, doorway.max.z + 0.02f * static_cast<float>(step)), 0.8f, 0.04f) << step;
}

}  // namespace
}  // namespace sconce::test
