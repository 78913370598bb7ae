// Where a page's texels go.

#include "../baked.hpp"

namespace sconce::test {
namespace {

// Two floors far apart. A lamp casts the shadows of bars on the first, and the second has only the sky.
Scene twoFloors() {
    Scene scene;
    addObject(scene, makeFloor({-2, -2}, {2, 2}), matte(0.5f));
    addObject(scene, makeFloor({40, -2}, {44, 2}), matte(0.5f));
    for (const float x : {-0.6f, -0.3f, 0.0f, 0.3f})
        addObject(scene, makeFloor({x, -0.8f}, {x + 0.15f, 0.8f}, 2), matte(0.5f));
    scene.sky.color = glm::vec3(0.1f);
    scene.lights = {{.intensity = 20, .position = {0, 3, 0}, .range = 10}};
    return scene;
}

float ratioOfDensities(const BakedLevel& level) {
    return densityOf(level, level.scene.instances[0]) / densityOf(level, level.scene.instances[1]);
}

TEST(Density, GoesWhereTheLightChanges) {
    EXPECT_GT(ratioOfDensities(bake(twoFloors(), {.atlas = 256, .samples = 4})), 1.4f);
    Scene unlit = twoFloors();
    unlit.lights.clear();
    EXPECT_NEAR(ratioOfDensities(bake(unlit, {.atlas = 256, .samples = 4})), 1, 0.1f);
}

TEST(Density, IsEvenWhereOneIsAskedFor) {
    const BakedLevel level = bake(twoFloors(), {.texelsPerMetre = 16, .samples = 4});
    for (const Instance& instance : level.scene.instances) EXPECT_WITHIN(densityOf(level, instance), 16, 0.01f);
}

TEST(Density, DependsOnNeitherSeedNorSamples) {
    const BakedLevel first = bake(twoFloors(), {.atlas = 64, .samples = 4, .seed = 1});
    const BakedLevel second = bake(twoFloors(), {.atlas = 64, .samples = 9, .seed = 2});
    for (std::size_t i = 0; i < first.scene.meshes.size(); ++i)
        EXPECT_EQ(first.scene.meshes[i].lightmapUvs, second.scene.meshes[i].lightmapUvs);
}

// One half of each leaf is under a roof, so its corners have different light.
TEST(Density, ALeafSmallerThanATexelHasItsOwnLightAtEachCorner) {
    Scene scene;
    addObject(scene, makeFloor({-8, -8}, {8, 8}), matte(0));
    addObject(scene, makeFloor({-0.05f, -0.05f}, {0.05f, 0.05f}, 1), matte(0.5f));
    addObject(scene, makeFloor({0, -1}, {1, 1}, 2), matte(0));
    scene.lights = {{.intensity = 9 * 3.1416f, .position = {0, 4, 0}}};
    const BakedLevel level = bake(scene, {.atlas = 64, .denoiser = Denoiser::Off, .targets = {Target::Float}});
    ASSERT_LT(level.report.texelsPerMetre * 0.1f, 0.5f);
    EXPECT_NEAR(LightMeter(level).at({-0.049f, 1, 0}), 1, 0.1f);
    EXPECT_NEAR(LightMeter(level).at({0.049f, 1, 0}), 0, 0.1f);
}

}  // namespace
}  // namespace sconce::test
