#include "sconce/walker.hpp"

#include <random>

#include "props.hpp"

namespace sconce::test {
namespace {

constexpr float kGap = 0.005f;  // A walker keeps a little clear of what it touches.

glm::vec3 stroll(Walker& walker, World& world, const glm::vec3& velocity, float seconds, float rate = 60) {
    for (int frame = 0; frame < static_cast<int>(std::round(seconds * rate)); ++frame) {
        world.advance(1 / rate);
        walker.move(world, velocity, 1 / rate);
    }
    return walker.feet();
}

glm::vec3 strollIn(Scene scene, const glm::vec3& velocity, float seconds, const WalkerOptions& options = {}) {
    World world(std::move(scene));
    Walker walker({0, 0, 0}, options);
    return stroll(walker, world, velocity, seconds);
}

Scene rampScene(float degrees) {
    Scene scene = floorScene();
    const glm::vec3 up(std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees)), 0);
    addObject(scene, makeQuad({1, 0, -10}, {0, 0, 20}, 20.0f * up));
    return scene;
}

TEST(Walker, FallsAsGravitySaysAndLands) {
    World world(floorScene());
    Walker walker({0, 10, 0});
    EXPECT_NEAR(stroll(walker, world, {}, 1).y, 10 - 9.81f / 2, 1e-3f);
    EXPECT_FALSE(walker.grounded());
    EXPECT_TRUE(near(stroll(walker, world, {}, 1), {0, 0, 0}, kGap));
    EXPECT_TRUE(walker.grounded());
    walker.jump(4.905f);
    EXPECT_NEAR(stroll(walker, world, {}, 0.5f).y, 4.905f / 4, kGap);
}

TEST(Walker, SlidesAlongAWallAtFullSpeedAndStopsInACorner) {
    Scene scene = floorScene();
    for (int i = -2; i < 10; ++i) addBlock(scene, {1, 0, i}, {2, 3, i + 1});  // Its joins must not catch.
    addBlock(scene, {-5, 0, 8}, {5, 3, 9});
    EXPECT_TRUE(near(strollIn(scene, {2, 0, 2}, 2), {0.7f, 0, 4}, kGap));
    EXPECT_TRUE(near(strollIn(scene, {2, 0, 2}, 5), {0.7f, 0, 7.7f}, kGap));
}

TEST(Walker, ClimbsAndDescendsStairsAtAnyFrameRateWithoutLeavingThem) {
    Scene scene = floorScene();
    for (int i = 0; i < 10; ++i) addBlock(scene, {1 + 0.27f * i, 0, -5}, {20, 0.19f * (i + 1), 5});
    World world(std::move(scene));
    for (const float rate : {4.0f, 60.0f, 500.0f}) {
        Walker walker({0, 0, 0});
        const glm::vec3 top = stroll(walker, world, {3, 0, 1}, 2, rate);
        EXPECT_NEAR(top.y, 1.9f, kGap) << rate;
        EXPECT_NEAR(top.x, 6, 0.15f) << rate;
        for (int frame = 0; frame < static_cast<int>(2 * rate); ++frame) {
            walker.move(world, {-3, 0, 0}, 1 / rate);
            ASSERT_TRUE(walker.grounded()) << rate;
        }
        EXPECT_NEAR(walker.feet().y, 0, kGap) << rate;
    }
}

TEST(Walker, StepsOnlyAsHighAsItIsTold) {
    for (const float height : {0.05f, 0.34f, 0.37f, 0.6f}) {
        Scene scene = floorScene();
        addBlock(scene, {1, 0, -5}, {9, height, 5});
        const glm::vec3 expected = height < 0.35f ? glm::vec3(4, height, 0) : glm::vec3(0.7f, 0, 0);
        EXPECT_TRUE(near(strollIn(scene, {2, 0, 0}, 2), expected, 0.04f)) << height;
    }
}

TEST(Walker, CrossesAThresholdUnderALintelButNotUnderALowBeam) {
    for (const float lintel : {2.0f, 1.7f}) {
        Scene scene = floorScene();
        addBlock(scene, {1, 0, -5}, {1.2f, 0.15f, 5});
        addBlock(scene, {1, lintel, -5}, {1.2f, 3, 5});
        EXPECT_EQ(strollIn(scene, {2, 0, 0}, 2).x > 3.5f, lintel > 1.95f) << lintel;
    }
}

TEST(Walker, ClimbsAGentleSlopeStandsOnItAndSlidesOffASteepOne) {
    World gentle(rampScene(40));
    Walker walker({0, 0, 0});
    const glm::vec3 top = stroll(walker, gentle, {2, 0, 0}, 2);
    const float slope = glm::radians(40.0f);
    EXPECT_TRUE(near(top, {4, 3 * std::tan(slope) + 0.3f * (1 / std::cos(slope) - 1), 0}, kGap));
    EXPECT_TRUE(near(stroll(walker, gentle, {}, 2), top, 1e-4f));

    World steep(rampScene(60));
    walker.teleport({3, 6, 0});
    EXPECT_NEAR(stroll(walker, steep, {}, 3).y, 0, kGap);
    EXPECT_NEAR(stroll(walker, steep, {4, 0, 0}, 3).y, 0, kGap);
}

TEST(Walker, NeverLeavesARoomOfPaperWalls) {
    Scene scene;
    addObject(scene, makeGeosphere(3, 1));
    addObject(scene, makeQuad({-3, -3, 3}, {6, 1, -2}, {0, 6, -1}));  // Makes acute corners.
    const World world(std::move(scene));
    Walker walker({0, -1, -1});
    std::mt19937 random(1);
    std::uniform_real_distribution<float> any(-1, 1);
    for (int frame = 0; frame < 300; ++frame) {
        if (frame % 7 == 0) walker.jump(300);
        const glm::vec3 before = walker.feet() + glm::vec3(0, 0.3f, 0);
        walker.move(world, glm::vec3(any(random), 0, any(random)) * (frame % 100 == 0 ? 1e5f : 30.0f), 0.1f);
        const glm::vec3 after = walker.feet() + glm::vec3(0, 0.3f, 0);
        ASSERT_LT(glm::length(after), 2.71f) << frame;
        const glm::vec3 across = glm::cross(glm::vec3(6, 1, -2), glm::vec3(0, 6, -1)), corner(-3, -3, 3);
        ASSERT_GT(glm::dot(before - corner, across) * glm::dot(after - corner, across), 0) << frame;
    }
}

TEST(Walker, WalksOverTerrainAndFarFromTheOrigin) {
    Scene hill;
    hill.materials.emplace_back();
    hill.terrain = Terrain{.heights = Image<float>(21, 21), .size = {20, 20}, .layers = {{}}};
    for (int i = 0; i < 21 * 21; ++i) hill.terrain->heights.pixels[i] = 0.25f * static_cast<float>(i % 21 - 10);
    EXPECT_TRUE(near(strollIn(hill, {2, 0, 1}, 3), {6, 1.51f, 3}, 0.01f));

    Scene far;
    addBlock(far, {9990, -1, -10}, {10010, 0, 10});
    addBlock(far, {10002, 0, -10}, {10003, 3, 10});
    World world(std::move(far));
    Walker walker({10000, 0, 0});
    EXPECT_TRUE(near(stroll(walker, world, {1, 0, 1}, 3), {10001.7f, 0, 3}, kGap));
}

TEST(Walker, IsStoppedByAShutDoorAndPushedByAMovingOne) {
    Scene scene = floorScene();
    addDoor(scene, "gate", {.slide = {0, 0, -2}}, 1);
    World world(std::move(scene));
    Walker walker({0, 0, 0}, {.blockedByActors = false});
    EXPECT_NEAR(stroll(walker, world, {0, 0, 2}, 1).z, 0.65f, kGap);
    world.openDoor(world.findDoor("gate"));
    EXPECT_NEAR(stroll(walker, world, {}, 1.5f).z, -1.35f, kGap);
    world.breakDoor(world.findDoor("gate"));
    EXPECT_NEAR(stroll(walker, world, {0, 0, 2}, 1).z, 0.65f, kGap);
}

TEST(Walker, IsNotPushedThroughAWallNorTrappedByADoor) {
    Scene scene = floorScene();
    addObject(scene, makeQuad({0.5f, 0, -0.2f}, {0, 0, 0.4f}, {0, 3, 0}));
    addDoor(scene, "gate", {.slide = {-1, 0, 0}});
    World world(std::move(scene));
    world.set("gate", 1);
    Walker walker({0, 0, 0});
    world.shutDoor(world.findDoor("gate"));
    EXPECT_LT(stroll(walker, world, {}, 1.5f).x, 0.21f);
    EXPECT_GT(stroll(walker, world, {0, 0, 2}, 1).z, 1.5f);
}

TEST(Walker, MeetsCharactersUnlessToldNotTo) {
    Scene scene = floorScene();
    addPost(scene);
    scene.actors = {{.worldFromPrefab = placement({2, 0, 0})}};
    EXPECT_TRUE(near(strollIn(scene, {2, 0, 0}, 2), {1.4f, 0, 0}, kGap));
    EXPECT_NEAR(strollIn(scene, {2, 0, 0}, 2, {.blockedByActors = false}).x, 4, kGap);
    World world(scene);
    Walker itself({0, 0, 0}, {.self = world.actors().at(0)});
    EXPECT_NEAR(stroll(itself, world, {2, 0, 0}, 2).x, 4, kGap);
}

TEST(Walker, RefusesNonsense) {
    EXPECT_THAT([] { Walker({}, {.radius = 1}); }, throwsWith("twice"));
    EXPECT_THAT([] { Walker({NAN, 0, 0}); }, throwsWith("not finite"));
    EXPECT_THAT([] { Walker(glm::vec3(0)).move(World(Scene()), {1, 0, 0}, -1); }, throwsWith("negative"));
}

}  // namespace
}  // namespace sconce::test
