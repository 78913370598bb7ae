#include "bake/baked.hpp"
#include "core/math.hpp"

namespace sconce::test {
namespace {

// A floor with a box on it, which casts no shadow.
Scene boxOnFloor(const Material& box) {
    Scene scene;
    addObject(scene, makeFloor({-2, -2}, {2, 2}), matte(0));
    addObject(scene, makeBox({-0.5f, -0.1f, -0.5f}, {0.5f, 1, 0.5f}), box).castsShadow = false;
    return scene;
}

TEST(Shadowless, NeitherStopsNorBouncesNorBuriesButIsLit) {
    Scene scene = boxOnFloor(matte(0.9f));
    scene.sky.color = glm::vec3(0.5f);
    scene.lights = {{.type = LightType::Directional, .intensity = kPi, .direction = {0.6f, -0.8f, 0}}};
    const BakedLevel level = bake(scene, quickly(64));
    const LightMeter meter(level);
    for (const float x : {-0.6f, 0.0f, 0.6f, 1.0f}) EXPECT_WITHIN(meter.at({x, 0, 0}), 0.5f + 0.8f, 0.01f) << x;
    EXPECT_WITHIN(meter.at({0, 1, 0}), 0.5f + 0.8f, 0.01f);
    EXPECT_GT(meter.at({-0.5f, 0.5f, 0}, {-1, 0, 0}), 0.6f + 0.25f);
    EXPECT_FALSE(level.scene.instances.at(1).castsShadow);
}

TEST(Shadowless, StandsInTheShadowsOfOthers) {
    Scene scene = boxOnFloor(matte(0.5f));
    addObject(scene, makeFloor({-1, -1}, {1, 1}, 2), matte(0));
    scene.lights = {{.type = LightType::Directional, .intensity = kPi}};
    EXPECT_LT(LightMeter(bake(scene, quickly(64))).at({0, 1, 0}), 0.001f);
}

// The inside of a double-sided one must not shine through it as well.
TEST(Shadowless, GivesAllOfItsEmissionOnce) {
    for (const bool doubleSided : {false, true}) {
        Scene scene;
        addObject(scene, makeFloor({-1, -1}, {1, 1}), matte(0));
        const Material glow{.color = glm::vec3(0), .emission = glm::vec3(1), .doubleSided = doubleSided};
        addObject(scene, makeBox({-1, 1, -1}, {1, 2, 1}), glow).castsShadow = false;
        // The form factor of a square, from a point that is half its side below its middle.
        const float expected = 4 / kPi / std::sqrt(2.0f) * std::atan(1 / std::sqrt(2.0f));
        EXPECT_WITHIN(LightMeter(bake(scene, quickly(64))).at({0, 0, 0}), expected, 0.03f) << doubleSided;
    }
}

}  // namespace
}  // namespace sconce::test
