#include <glm/ext/matrix_transform.hpp>

#include "baked.hpp"
#include "core/math.hpp"

namespace sconce::test {
namespace {

// Green ground at height 0, 40 by 20 metres, under a sun that travels towards +X.
Scene meadow() {
    Scene scene;
    scene.materials = {{.color = {0, 0.8f, 0}}};
    scene.terrain = Terrain{.heights = Image<float>(41, 21), .size = {40, 20}, .layers = {{}}};
    scene.lights = {{.type = LightType::Directional, .intensity = kPi, .direction = {0.6f, -0.8f, 0}}};
    return scene;
}

glm::vec3 groundLight(const BakedLevel& level, const glm::vec2& xz) {
    return LightMeter(level).onGround(xz);
}

// Four walls and a roof, 4 by 3 metres inside, with no floor.
void addHut(Scene& scene, const glm::mat4& place, float thickness) {
    const glm::vec3 least(-2, -3, -1.5f), most(2, 4, 1.5f);
    addObject(scene, insideOut(makeBox(least, most)), matte(0.7f), place);
    addObject(scene, makeBox(least - thickness, most + thickness), matte(0), place);
    scene.camera.position = place * glm::vec4(0, 3, 0, 1);
}

TEST(BakedTerrain, ARidgeShadesTheGroundBehindIt) {
    Scene scene = meadow();
    for (int row = 0; row < 10; ++row) scene.terrain->heights.at(10, row) = 8;
    BakeOptions options = quickly(128);
    options.bounces = 0;
    const BakedLevel level = bake(scene, options);
    EXPECT_TRUE(level.scene.instances.empty());
    EXPECT_EQ(level.scene.materials.size(), 1U);
    EXPECT_EQ(groundLight(level, {-6, -5}).r, 0);
    EXPECT_WITHIN(groundLight(level, {-3, -5}).r, 0.8f, 0.005f);
    EXPECT_WITHIN(groundLight(level, {-6, 5}).r, 0.8f, 0.005f);
}

TEST(BakedTerrain, AHutWithNoFloorIsDarkInsideAndHasNoDarkRim) {
    // From a hut that is twelve texels long to one of less than two, on a slope.
    for (const float size : {40.0f, 300.0f}) {
        for (const float turn : {0.0f, 0.5f}) {
            SCOPED_TRACE(testing::Message() << size << " metres, turned by " << turn);
            Scene scene = meadow();
            scene.materials[0].color = glm::vec3(0.5f);
            scene.terrain->size = glm::vec2(size);
            Image<float>& heights = scene.terrain->heights;
            for (int i = 0; i < 41 * 21; ++i) heights.pixels[i] = size * static_cast<float>(i % 41 - 20) / 400;
            scene.lights[0].direction = -kUp;
            const glm::mat4 place = glm::rotate(glm::translate(glm::mat4(1), {1.3f, 0, -0.4f}), turn, kUp);
            addHut(scene, place, 0.1f);
            BakeOptions options = quickly(128, kAllTargets);
            options.samples = 8;
            forEachMip(bake(scene, options), [&](const LightMeter& meter, int) {
                for (int i = 0; i < 40; ++i) {
                    const glm::vec2 way(std::cos(static_cast<float>(i)), std::sin(static_cast<float>(i)));
                    const auto lightBy = [&](float beyond) {
                        const glm::vec2 local =
                            way / maxComponent(glm::vec3(glm::abs(way) / (glm::vec2(2, 1.5f) + beyond), 0));
                        const glm::vec3 point = place * glm::vec4(local.x, 0, local.y, 1);
                        return meter.onGround({point.x, point.z}).g;
                    };
                    EXPECT_EQ(lightBy(-0.01f), 0) << i;
                    EXPECT_WITHIN(lightBy(0.11f), 1, 0.03f) << i;
                }
            });
        }
    }
}

// The ground is drawn a little off from where it is traced, which bares the wall below it.
TEST(BakedTerrain, AWallInTheGroundHasTheLightOfItsFoot) {
    Scene scene = meadow();
    scene.sky.color = glm::vec3(1);
    scene.lights.clear();
    scene.materials[0].color = glm::vec3(0);
    for (int i = 0; i < 41 * 21; ++i) scene.terrain->heights.pixels[i] = 0.05f * std::sin(static_cast<float>(i));
    for (const float side : {-2.0f, 2.0f}) {
        addObject(scene, makeBox({side - 0.05f, -1, -2}, {side + 0.05f, 2, 2}), matte(0));
        addObject(scene, makeBox({-2, -1, side - 0.05f}, {2, 2, side + 0.05f}), matte(0));
    }
    addObject(scene, makeBox({-2.05f, 2, -2.05f}, {2.05f, 2.1f, 2.05f}), matte(0));
    scene.camera.position = {0, 1, 0};
    const BakedLevel level = bake(scene, quickly(128));
    const LightMeter meter(level);
    for (const float y : {0.06f, 0.0f, -0.06f, -0.5f}) {
        for (const float z : {-1.5f, -0.4f, 0.3f, 1.2f}) {
            EXPECT_EQ(meter.at({1.95f, y, z}, {-1, 0, 0}), 0) << y << " " << z;
            EXPECT_WITHIN(meter.at({2.05f, y, z}, {1, 0, 0}), 0.5f, 0.1f) << y << " " << z;
        }
    }
}

TEST(BakedTerrain, ACellarKeepsItsOwnLight) {
    Scene scene = meadow();
    addObject(scene, insideOut(makeBox({-2, -3, -2}, {2, 2, 2})), matte(0));
    scene.lights = {{.intensity = 4 * kPi, .position = {0, -1.5f, 0}}};
    scene.camera.position = {0, -1, 0};
    const BakedLevel level = bake(scene, quickly(128));
    EXPECT_WITHIN(LightMeter(level).at({2, -1.5f, 0}, {-1, 0, 0}), 1, 0.02f);
}

TEST(BakedTerrain, AGardenWallKeepsTheSunOnItsOwnSideAtTheDensityAskedFor) {
    Scene scene = meadow();
    addObject(scene, makeBox({3, -1, -6}, {3.1f, 3, 6}), matte(0));
    BakeOptions options{.texelsPerMetre = 2, .targets = {Target::Float}};
    options.bounces = 0;
    const BakedLevel level = bake(scene, options);
    const LightMeter meter(level);
    for (int z = -5; z <= 5; ++z) {
        EXPECT_WITHIN(meter.onGround({2.99f, z}).r, 0.8f, 0.005f) << z;
        EXPECT_EQ(meter.onGround({3.11f, z}).r, 0) << z;
    }
    EXPECT_GE(level.scene.terrain->lightmapRect.x * static_cast<float>(level.light.back().width), 80);
}

TEST(BakedTerrain, TheGroundAndABuildingShadeAndTintEachOther) {
    Scene scene = meadow();
    addObject(scene, makeBox({0, -1, -5}, {4, 4, 5}), {.color = {0.9f, 0, 0}});
    const BakedLevel level = bake(scene, quickly(128));
    ASSERT_EQ(level.scene.instances.size(), 1U);
    EXPECT_NE(level.scene.instances[0].lightmap, level.scene.terrain->lightmap);

    EXPECT_LT(groundLight(level, {5.5f, 0}).g, 0.01f);
    EXPECT_GT(groundLight(level, {-0.5f, 0}).r, groundLight(level, {-0.5f, 0}).b + 0.2f);
    // Low on the sunlit wall, the lit ground fills almost half of the view.
    const glm::vec3 wall = LightMeter(level).color({0, 0.2f, 0}, {-1, 0, 0});
    EXPECT_WITHIN(wall.b, 0.6f, 0.01f);
    EXPECT_WITHIN(wall.g - wall.b, 0.8f * 0.8f / 2, 0.05f);
}

}  // namespace
}  // namespace sconce::test
