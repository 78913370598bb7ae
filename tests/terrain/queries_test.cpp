#include "core/random.hpp"
#include "grounds.hpp"
#include "scene/terrain/terrain_mesh.hpp"
#include "sconce/error.hpp"
#include "sconce/fly_camera.hpp"
#include "support/near.hpp"

namespace sconce::test {
namespace {

TEST(TerrainQueries, APlaneHasItsHeightNormalAndHits) {
    const Terrain plane =
        *groundScene({5, 3}, {100, 40}, [](float x, float z) { return 0.5f * x - 0.25f * z; }).terrain;
    EXPECT_NEAR(heightAt(plane, {13, -7}), 8.25f, 1e-4f);
    EXPECT_NEAR(heightAt(plane, {900, 0}), 25, 1e-4f);
    EXPECT_FALSE(covers(plane, {0, 21}));
    EXPECT_TRUE(near(normalAt(plane, {50, 3}), glm::normalize(glm::vec3(-0.5f, 1, 0.25f))));

    EXPECT_NEAR(castRay(plane, {10, 100, 0}, {0, -3, 0})->distance, 95, 1e-3f);
    EXPECT_TRUE(near(castRay(plane, {-500, 10, 0}, {1, 0, 0})->position, {20, 10, 0}, 1e-3f));
    EXPECT_FALSE(castRay(plane, {10, 100, 0}, {0, -1, 0}, 94));
    EXPECT_FALSE(castRay(plane, {10, 100, 0}, {0, 1, 0}));
    EXPECT_FALSE(castRay(plane, {60, 100, 0}, {0, -1, 0}));
    EXPECT_FALSE(castRay(plane, {10, 100, 0}, {0, 0, 0}));
}

TEST(TerrainQueries, ARayStopsAtTheFirstGroundThatItMeets) {
    const Terrain terrain = *groundScene({90, 70}, {600, 500}, hills).terrain;
    for (std::uint32_t ray = 0; ray < 100; ++ray) {
        const auto random = [&](int which) { return unitFloat(hash(ray, which)) - 0.5f; };
        const glm::vec3 origin(600 * random(0), 80, 500 * random(1));
        const glm::vec3 way = glm::normalize(glm::vec3(400 * random(2), 0, 400 * random(3)) - origin);
        const TerrainHit hit = castRay(terrain, origin, way).value();
        EXPECT_NEAR(hit.position.y, heightAt(terrain, {hit.position.x, hit.position.z}), 1e-3f);
        for (float distance = 0; distance < hit.distance - 0.01f; distance += 0.5f) {
            const glm::vec3 point = origin + way * distance;
            ASSERT_GT(point.y, heightAt(terrain, {point.x, point.z}));
        }
    }
}

TEST(TerrainQueries, WaterFollowsItsFormulaWhateverTheLengthOfADirection) {
    const Water water{.level = 12, .waves = {{0.3f, 20, {2, 0}, 2}}};
    EXPECT_NEAR(heightAt(water, {5.5f, 9}, 3), 12.3f, 1e-5f);  // A quarter of a wave.
    EXPECT_NEAR(heightAt(water, {5.5f, 9}, 3 + 1e8), 12.3f, 1e-5f);
    EXPECT_TRUE(near(normalAt(water, {3, 0}, 3), glm::normalize(glm::vec3(-0.188496f, 1, 0))));
}

TEST(TerrainQueries, TheStandInSpansTheTerrainAndHasItsLayersColours) {
    Scene scene = groundScene({101, 3}, {100, 10}, [](float x, float) { return x; });
    scene.materials.push_back({.color = {1, 0, 0}});
    scene.terrain->layers.push_back({.material = 1, .height = {.from = 0, .fade = 20}});
    const Mesh mesh = terrainMesh(scene, 5);
    ASSERT_EQ(mesh.positions.size(), 15U);
    EXPECT_TRUE(near(mesh.positions.back(), {50, 50, 5}));
    EXPECT_EQ(mesh.uvs[0].back(), glm::vec2(1));
    EXPECT_TRUE(near(glm::vec3(mesh.colors[1].g, mesh.colors[2].g, mesh.colors[3].g), {1, 0.5f, 0}));
}

TEST(TerrainQueries, AWorldRefusesAMalformedTerrain) {
    const auto spoilt = [](const std::function<void(Scene&)>& spoil) {
        Scene scene = groundScene({2, 2}, {1, 1}, hills);
        spoil(scene);
        return scene;
    };
    EXPECT_THROW(World(spoilt([](Scene& scene) { scene.terrain->heights = Image<float>(1, 1); })), Error);
    EXPECT_THROW(World(spoilt([](Scene& scene) { scene.terrain->heights.at(1, 1) = NAN; })), Error);
    EXPECT_THROW(World(spoilt([](Scene& scene) { scene.terrain->layers.clear(); })), Error);
    EXPECT_THROW(World(spoilt([](Scene& scene) { scene.terrain->lightmap = 0; })), Error);
    EXPECT_THROW(World(spoilt([](Scene& scene) { scene.water = Water{.waves = {{.wavelength = 0}}}; })), Error);
}

Input pressing(Key key) {
    Input input{.seconds = 0.1f};
    input.held[static_cast<int>(key)] = input.wentDown[static_cast<int>(key)] = true;
    return input;
}

TEST(TerrainCamera, FliesFasterWhenHigherAndStaysAboveGroundAndWater) {
    Scene scene = groundScene({65, 65}, {600, 600}, hills);
    scene.water = Water{.level = 35};
    const World world(scene);
    const auto stepFrom = [&](float height) {
        FlyCamera fly({.position = {0, height, 0}, .lookAt = {1, height, 0}}, 100);
        fly.update({.seconds = 0.1f, .leftStick = {0, -0.5f}}, world);
        return fly.camera().position.x;
    };
    EXPECT_GT(stepFrom(70), 0);
    EXPECT_GT(stepFrom(2000), 20 * stepFrom(70));

    FlyCamera diving({.position = {-280, 90, 0}, .lookAt = {-200, 0, 20}}, 100);
    for (int frame = 0; frame < 500; ++frame) {
        diving.update(pressing(Key::W), world);
        const glm::vec3 eye = diving.camera().position;
        ASSERT_GT(eye.y, std::max(heightAt(*scene.terrain, {eye.x, eye.z}) + 1.6f, 35.4f));
    }
}

TEST(TerrainCamera, WalksAtEyeHeightJumpsAndStopsAtTheEdge) {
    const World world(groundScene({65, 65}, {60, 60}, hills));
    FlyCamera walker({.position = {0, 500, 0}, .lookAt = {1, 0, 0}}, 100);
    const auto eyeHeight = [&] {
        const glm::vec3 eye = walker.camera().position;
        return eye.y - heightAt(*world.scene().terrain, {eye.x, eye.z});
    };
    walker.update(pressing(Key::F), world);
    EXPECT_TRUE(walker.walking());
    walker.update(pressing(Key::Space), world);
    EXPECT_GT(eyeHeight(), 2);
    for (int frame = 0; frame < 150; ++frame) walker.update(pressing(Key::W), world);
    EXPECT_NEAR(eyeHeight(), 1.7f, 1e-3f);
    EXPECT_EQ(walker.camera().position.x, 30);
}

}  // namespace
}  // namespace sconce::test
