#include "bake/compress/light.hpp"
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
    const Terrain& terrain = *level.scene.terrain;
    const HdrImage page = unpackLight(level.targets[0].lightmaps.at(terrain.lightmap), 0);
    const glm::vec4& rect = terrain.lightmapRect;
    const glm::vec2 uv = (xz / terrain.size + 0.5f) * glm::vec2(rect) + glm::vec2(rect.z, rect.w);
    const glm::ivec2 texel = uv * static_cast<float>(page.width);
    return page.at(texel.x, texel.y);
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
