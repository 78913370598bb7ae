#include "sconce/world.hpp"

#include <functional>
#include <limits>

#include <gmock/gmock.h>

#include "sconce/error.hpp"
#include "sconce/fly_camera.hpp"
#include "sconce/shapes.hpp"
#include "support/baked_light.hpp"
#include "support/near.hpp"
#include "world/props.hpp"

namespace sconce::test {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

Scene crateScene() {
    Scene scene;
    addObject(scene, makeBox(glm::vec3(0), glm::vec3(1))).name = "crate";
    scene.lights.emplace_back();
    return scene;
}

TEST(World, NamesWhatIsWrongWithAScene) {
    const std::vector<std::pair<std::string, std::function<void(Scene&)>>> faults{
        {"instance 0 \"crate\": there is no mesh 3", [](Scene& s) { s.instances[0].mesh = 3; }},
        {"no material -1", [](Scene& s) { s.instances[0].material = -1; }},
        {"no lightmap 0", [](Scene& s) { s.instances[0].lightmap = 0; }},
        {"transform is not finite", [](Scene& s) { s.instances[0].worldFromObject[3].x = kNan; }},
        {"index 99 is beyond", [](Scene& s) { s.meshes[0].indices[1] = 99; }},
        {"threes", [](Scene& s) { s.meshes[0].indices.pop_back(); }},
        {"no normals", [](Scene& s) { s.meshes[0].normals.clear(); }},
        {"2 values for 24 vertices", [](Scene& s) { s.meshes[0].colors.resize(2); }},
        {"position is not finite", [](Scene& s) { s.meshes[0].positions[0].y = kNan; }},
        {"no texture 0", [](Scene& s) { s.materials[0].maps[0].texture = 0; }},
        {"UV set", [](Scene& s) { s.textures.emplace_back(), s.materials[0].maps[0] = {.texture = 0, .uvSet = 2}; }},
        {"do not match its size", [](Scene& s) { s.textures.emplace_back().image.pixels.resize(3); }},
        {"mip 0",
         [](Scene& s) { editLight(s).lightmaps = {{.light = {.width = 4, .height = 4, .mips = {Bytes(5)}}}}; }},
        {"holds no light", [](Scene& s) { editLight(s).lightmaps.emplace_back(); }},
        {"no direction", [](Scene& s) { s.lights[0] = {.type = LightType::Spot, .direction = glm::vec3(0)}; }},
    };
    for (const auto& [message, spoil] : faults) {
        Scene scene = crateScene();
        spoil(scene);
        EXPECT_THAT([&] { const World world(scene); }, testing::ThrowsMessage<Error>(testing::HasSubstr(message)));
    }
}

TEST(World, ARefusedChangeChangesNothing) {
    World world(crateScene());
    const Stamp before = lastChangeOf(world);
    Material textured;
    textured.map(MapSlot::Color).texture = 0;
    EXPECT_THROW(world.setMaterial(0, textured), Error);
    EXPECT_THROW(world.setTransform(1, glm::mat4(1)), Error);
    EXPECT_THROW(world.setLight(0, {.intensity = kNan}), Error);
    EXPECT_EQ(lastChangeOf(world), before);
    EXPECT_FALSE(world.scene().materials[0].map(MapSlot::Color));
}

Input holding(std::initializer_list<Key> keys, float seconds) {
    Input input{.seconds = seconds};
    for (const Key key : keys) input.held.set(static_cast<std::size_t>(key));
    return input;
}

TEST(FlyCamera, StartsExactlyAndFliesWhereItLooks) {
    const Camera start{.position = {1, 2, 3}, .lookAt = {4, 6, 3}};
    FlyCamera fly(start, 10);
    fly.update({.seconds = 1});
    EXPECT_EQ(fly.camera().lookAt, start.lookAt);
    fly.update(holding({Key::W}, 0.5f));
    EXPECT_TRUE(near(fly.camera().position, {4, 6, 3}));
    fly.update(holding({Key::D, Key::Shift}, 0.5f));
    EXPECT_TRUE(near(fly.camera().position, {4, 6, 23}));
}

TEST(FlyCamera, TurnsWithTheMouseButNeverOverTheTop) {
    FlyCamera fly({.position = {0, 0, 0}, .lookAt = {0, 0, -1}}, 1);
    fly.update({.look = {100, -1e5f}});
    const glm::vec3 forward = fly.camera().lookAt;
    EXPECT_GT(forward.x, 0);
    EXPECT_GT(forward.y, 0.99f);
    EXPECT_LT(forward.z, 0);
}

TEST(FlyCamera, ShortStepsAddUpFarFromTheOrigin) {
    FlyCamera fly({.position = {1e6f, 0, 0}, .lookAt = {2e6f, 0, 0}}, 1);
    for (int frame = 0; frame < 1000; ++frame) fly.update(holding({Key::W}, 0.01f));
    EXPECT_NEAR(fly.camera().position.x - 1e6f, 10, 0.1f);
}

}  // namespace
}  // namespace sconce::test
