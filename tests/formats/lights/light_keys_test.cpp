#include <glm/ext/matrix_transform.hpp>

#include "../scene_fixture.hpp"
#include "scene/light_shape.hpp"
#include "scene/validation/validation.hpp"

namespace sconce::test {
namespace {

TEST_F(SceneFile, ReadsAreaLights) {
    const Scene scene = read(R"("lights": [{"type": "area", "size": [1.2, 0.6]},
        {"type": "area", "direction": [1, 0, 0], "size": 2, "round": true}, {"type": "area", "tangent": [0, 5, 5]}])");
    EXPECT_EQ(warnings, "");
    EXPECT_EQ(scene.lights[0].size, glm::vec2(1.2f, 0.6f));
    EXPECT_FLOAT_EQ(areaOf(scene.lights[1]), 3.14159265f);
    EXPECT_TRUE(near(frameOf(scene.lights[0])[0], {1, 0, 0}));
    EXPECT_TRUE(near(frameOf(scene.lights[1])[1], {0, 1, 0}));
    EXPECT_TRUE(near(frameOf(scene.lights[2])[0], {0, 0, 1}));

    EXPECT_TRUE(mentions(errorOfKeys(R"("lights": [{"type": "area", "size": [1, 0]}])"), {"lights[0].size"}));
    EXPECT_TRUE(mentions(errorOfKeys(R"("lights": [{"type": "area", "tangent": [0, 1, 0]}])"), {"lights[0].tangent"}));
    read(R"("lights": [{"size": 1}, {"type": "area", "profile": "none.ies"}])");
    EXPECT_TRUE(mentions(warnings, {"lights[0]: size", "lights[1]: a profile"}));
}

TEST_F(SceneFile, AProfileBringsItsCandelaAndOpensTheCone) {
    folder.write("Washer.IES", readText("tests/data/source/washer.ies"));
    const Scene scene = read(R"("lights": [{"profile": "washer.ies", "direction": [1, 0, 0]},
        {"type": "spot", "profile": "washer.ies", "intensity": 5},
        {"type": "spot", "profile": "washer.ies", "outer_cone": 30}])");
    EXPECT_EQ(warnings, "");
    EXPECT_TRUE(hasProfile(scene.lights[0]));
    EXPECT_EQ(scene.lights[0].intensity, 600);
    EXPECT_EQ(scene.lights[1].intensity, 5);
    EXPECT_EQ(glm::vec2(scene.lights[1].innerCone, scene.lights[1].outerCone), glm::vec2(90));
    EXPECT_EQ(glm::vec2(scene.lights[2].innerCone, scene.lights[2].outerCone), glm::vec2(0, 30));
    EXPECT_TRUE(mentions(errorOfKeys(R"("lights": [{"profile": "gone.ies"}])"), {"lights[0].profile", "gone.ies"}));
}

TEST(LightShape, FollowsItsModelsTurnScaleAndMirroring) {
    const glm::mat4 turn = glm::rotate(glm::mat4(1), glm::radians(90.0f), {0, 1, 0});
    const Light panel = transformed({.type = LightType::Area, .size = {2, 1}}, glm::scale(turn, {-3, 5, 0.5f}));
    EXPECT_TRUE(near(panel.direction, {0, -1, 0}));
    EXPECT_TRUE(near(panel.tangent, {0, 0, 1}));
    EXPECT_TRUE(near(glm::vec3(panel.size, panel.intensity), {6, 0.5f, 1}));

    Light lamp{.profile = {4, 1}};
    lamp.profile.pixels = {1, 2, 3, 4};
    const glm::mat4 mirror = glm::scale(turn, {1, 1, -1});
    const Light moved = transformed(lamp, mirror);
    const glm::vec3 way(1, -1, 2);
    EXPECT_NEAR(profileTowards(moved.profile, glm::mat3(mirror) * way * frameOf(moved)),
                profileTowards(lamp.profile, way * frameOf(lamp)), 1e-4f);
}

TEST(LightShape, IsValidated) {
    const auto errorFor = [](const Light& light) { return errorOf([&] { validate(light, 0); }); };
    EXPECT_TRUE(mentions(errorFor({.type = LightType::Area, .size = {1, -1}}), {"light 0", "sides"}));
    EXPECT_TRUE(mentions(errorFor({.profile = {1, 2, -1}}), {"negative"}));
    EXPECT_TRUE(mentions(errorFor({.profile = {1, 5000, 1}}), {"2048"}));
}

}  // namespace
}  // namespace sconce::test
