// A side's own colour times its lightmap must be what it reflects and what passes through to it.

#include "../baked.hpp"
#include "core/math.hpp"
#include "support/near.hpp"

namespace sconce::test {
namespace {

constexpr glm::vec3 kClothColor(0.8f, 0.6f, 0.4f);

Scene clothUnderSun(const Material& cloth, LightMode mode = LightMode::Baked) {
    Scene scene;
    addObject(scene, makeFloor({-10, -10}, {10, 10}, 1), cloth);
    addObject(scene, makeFloor({-1, -1}, {1, 1}), matte(0));
    scene.lights = {{.name = "sun", .type = LightType::Directional, .mode = mode, .intensity = kPi}};
    return scene;
}

TEST(Translucency, ASheetGlowsOnItsFarSideAndLightsWhatIsBeyond) {
    const BakedLevel level =
        bake(clothUnderSun({.color = kClothColor, .doubleSided = true, .translucency = 0.4f}), quickly(96));
    const LightMeter meter(level);
    EXPECT_TRUE(near(meter.color({3, 1, 3}), glm::vec3(0.6f), 0.01f));
    EXPECT_TRUE(near(meter.color({3, 1, 3}, -kUp), glm::vec3(0.4f), 0.01f));
    EXPECT_TRUE(near(meter.color({0, 0, 0}), 0.99f * 0.4f * kClothColor, 0.01f));  // The sheet is 99% of its sky.
}

TEST(Translucency, WhatPassesMayHaveAColourOfItsOwn) {
    const glm::vec3 green(0.1f, 0.7f, 0.2f);
    const BakedLevel level = bake(
        clothUnderSun({.color = kClothColor, .doubleSided = true, .translucency = 0.5f, .translucentColor = green}),
        quickly(96));
    EXPECT_TRUE(near(kClothColor * LightMeter(level).color({3, 1, 3}, -kUp), 0.5f * green, 0.01f));
    EXPECT_TRUE(near(LightMeter(level).color({0, 0, 0}), 0.99f * 0.5f * green, 0.01f));
}

// Inside, the light is E + (1 - t) a (E + ...), and a share t of that shows outside.
TEST(Translucency, AClosedShadeGivesOffItsLampsLightWithEveryBounceInside) {
    for (const LightMode mode : {LightMode::Baked, LightMode::Switchable}) {
        constexpr float kRadius = 0.2f, kAlbedo = 0.8f, kShare = 0.5f;
        Scene scene;
        addObject(scene, makeGeosphere(kRadius, 3),
                  {.color = glm::vec3(kAlbedo), .doubleSided = true, .translucency = kShare})
            .worldFromObject[3]
            .y = 1;
        addObject(scene, makeFloor({-0.3f, -0.3f}, {0.3f, 0.3f}), matte(0));
        scene.lights = {{.name = "lamp", .mode = mode, .intensity = kPi, .position = {0, 1, 0}}};
        const BakedLevel level = bake(scene, {.atlas = 128, .samples = 128, .targets = {Target::Float}});

        const Mesh& floor = level.scene.meshes[level.scene.instances.back().mesh];
        const glm::vec2 middle =
            128.0f * (floor.lightmapUvs[0] + floor.lightmapUvs[1] + floor.lightmapUvs[2] + floor.lightmapUvs[3]) / 4.0f;
        float mean = 0;
        for (int i = 0; i < 121; ++i)
            mean +=
                level.light[0].at(static_cast<int>(middle.x) + i % 11 - 5, static_cast<int>(middle.y) + i / 11 - 5).g /
                121;
        EXPECT_WITHIN(mean, kShare * kAlbedo / (1 - (1 - kShare) * kAlbedo), 0.05f) << static_cast<int>(mode);
    }
}

}  // namespace
}  // namespace sconce::test
