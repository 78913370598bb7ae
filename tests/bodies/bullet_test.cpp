#include "crates/bodies.hpp"
#include "world/props.hpp"

namespace sconce::test {
namespace {

constexpr float kSide = 0.4f;

ActorId throwCrate(World& world, Bodies& bodies, const glm::vec3& from, const glm::vec3& velocity) {
    const ActorId crate = world.spawn("crate", placement(from));
    bodies.add(world, crate, kSide, velocity);
    return crate;
}

World withCrates(Scene scene) {
    addPrefabOf(scene, "crate", makeBox(glm::vec3(-kSide / 2), glm::vec3(kSide / 2)));
    return World(std::move(scene));
}

TEST(Bullet, CratesComeToRestOnTheLevelAndStopAtItsWalls) {
    Scene scene = floorScene();
    addBlock(scene, {-1, 0, -1}, {1, 1, 1});
    addBlock(scene, {7, 0, -5}, {8, 5, 5});
    World world = withCrates(scene);
    Bodies bodies(world);
    const ActorId dropped = throwCrate(world, bodies, {0, 2, 0}, glm::vec3(0));
    const ActorId thrown = throwCrate(world, bodies, {5, 1, 0}, {6, 0, 0});
    for (int frame = 0; frame < 300; ++frame) bodies.step(world, 1 / 60.0f);
    EXPECT_NEAR(world.bounds(dropped).min.y, 1, 0.02f);
    EXPECT_TRUE(near(world.bounds(dropped).center(), {0, 1 + kSide / 2, 0}, 0.05f)) << "Bullet lets it skid a little";
    EXPECT_NEAR(world.bounds(thrown).min.y, 0, 0.02f);
    EXPECT_NEAR(world.bounds(thrown).max.x, 6.5f, 0.52f);
    EXPECT_EQ(world.castRay({.origin = {0, 5, 0}, .direction = {0, -1, 0}})->actor, dropped);
}

TEST(Bullet, InALevelWithNothingFixedACrateFallsFreely) {
    World world = withCrates({});
    Bodies bodies(world);
    const ActorId crate = throwCrate(world, bodies, glm::vec3(0), {1, 0, 0});
    for (int frame = 0; frame < 60; ++frame) bodies.step(world, 1 / 60.0f);
    EXPECT_TRUE(near(world.bounds(crate).center(), {1, -5, 0}, 0.1f));
}

}  // namespace
}  // namespace sconce::test
