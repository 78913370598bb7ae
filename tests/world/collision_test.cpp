#include <glm/ext/matrix_transform.hpp>

#include "props.hpp"
#include "sconce/walker.hpp"

namespace sconce::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr float kFrame = 1 / 60.0f;
constexpr CollisionLayers kPickups = collisionLayer(2);

// A crate is a cube of 1 m that stands on its origin, and a raft is 4 m square with its deck 1 m up.
Scene yard() {
    Scene scene = floorScene();
    addPrefabOf(scene, "crate", makeBox({-0.5f, 0, -0.5f}, {0.5f, 1, 0.5f}));
    addPrefabOf(scene, "raft", makeBox({-2, 0.8f, -2}, {2, 1, 2}));
    return scene;
}

void play(World& world, Walker& walker, const glm::vec3& velocity, int frames) {
    for (int frame = 0; frame < frames; ++frame) {
        world.advance(kFrame);
        walker.move(world, velocity, kFrame);
    }
}

glm::vec3 frontAreaOf(const CollisionMesh& mesh) {
    glm::vec3 area(0);
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) { return mesh.positions.at(mesh.indices[i + k]); };
        area += glm::cross(corner(1) - corner(0), corner(2) - corner(0)) / 2.0f;
    }
    return area;
}

TEST(Layers, ACoinIsWalkedThroughAndStillFound) {
    World world(yard());
    const ActorId coin = world.spawn({.worldFromPrefab = placement({2, 0, 0}), .layers = kPickups});
    Walker walker({0, 0, 0});
    play(world, walker, {2, 0, 0}, 60);
    EXPECT_NEAR(walker.feet().x, 2, 1e-3f);
    EXPECT_THAT(world.overlapping(walker.capsule(), kPickups), ElementsAre(coin));
    EXPECT_THAT(world.overlapping(walker.capsule(), kSolidLayer), IsEmpty());

    Ray down{.origin = {2, 5, 0}, .direction = {0, -1, 0}};
    EXPECT_EQ(world.castRay(down)->actor, coin);
    down.layers = kSolidLayer;
    EXPECT_FLOAT_EQ(world.castRay(down)->distance, 5);
    down.layers = kPickups;
    world.setLayers(coin, 0);
    EXPECT_FALSE(world.castRay(down));
}

TEST(Layers, WhatAWalkerHoldsDoesNotPushIt) {
    World world(yard());
    const ActorId body = world.spawn("crate", glm::mat4(1));
    world.attach(world.spawn("crate", glm::mat4(1)), {body, "", placement({0.6f, 0.5f, 0})});
    Walker walker({0, 0, 0}, {.self = body});
    play(world, walker, {0, 0, 0}, 10);
    EXPECT_TRUE(near(walker.feet(), {0, 0, 0}, 0.005f));
}

TEST(Overlapping, HeedsHowABoxIsTurned) {
    World world(yard());
    const ActorId crate = world.spawn("crate", placement({0, 0, 0}, {1, 0, 1}));
    const float toFace = std::sqrt(2.0f) - 0.5f;  // From (1, 1).
    for (const glm::vec3& half : {glm::vec3(0), glm::vec3(3, 0, -3)}) {
        const glm::vec3 middle(1, 0.5f, 1);
        EXPECT_THAT(world.overlapping(Capsule{middle - half, middle + half, toFace + 0.01f}), ElementsAre(crate));
        EXPECT_THAT(world.overlapping(Capsule{middle - half, middle + half, toFace - 0.01f}), IsEmpty());
    }
    EXPECT_THAT(world.overlapping(Bounds{{0.34f, 0, 0.34f}, {1, 1, 1}}), ElementsAre(crate));
    EXPECT_THAT(world.overlapping(Bounds{{0.37f, 0, 0.37f}, {1, 1, 1}}), IsEmpty());
    EXPECT_THAT(world.overlapping(Bounds()), IsEmpty());
    world.setVisible(crate, false);
    EXPECT_THAT(world.overlapping(Capsule{.radius = 9}), IsEmpty());
}

TEST(ShuttingDoor, WaitsForAWalkerThatItCannotPushAside) {
    for (const glm::vec3& slide : {glm::vec3(0, 2, 0), glm::vec3(1, 0, 0)}) {
        for (const float step : {kFrame, 0.3f, 5.0f}) {
            Scene scene = floorScene();
            addBlock(scene, {-3, 0, -2}, {-0.5f, 3, 2});
            addDoor(scene, "gate", {.slide = slide});
            World world(scene);
            const ActorId gate = world.findActor("gate");
            world.setOpenness(gate, 1);
            Walker walker({0, 0, 0});
            walker.move(world, {0, 0, 0}, kFrame);
            world.shutDoor(gate);
            for (int frame = 0; frame < 120; ++frame) {
                world.advance(step);
                walker.move(world, {0, 0, 0}, step);
            }
            // Of the walker's height, or of most of its width.
            EXPECT_GT(world.openness(gate), slide.y > 0 ? 1.8f / 2 : 0.49f) << step;
            EXPECT_LT(world.openness(gate), slide.y > 0 ? 0.95f : 0.7f) << step;
            EXPECT_TRUE(near(walker.feet(), {slide.y > 0 ? 0 : -0.2f, 0, 0}, 0.06f)) << step;

            play(world, walker, {0, 0, 2}, 120);
            EXPECT_GT(walker.feet().z, 2) << step;
            EXPECT_EQ(world.openness(gate), 0) << step;
        }
    }
}

TEST(ShuttingDoor, PushesAWalkerThatHasRoomAndForgetsOneThatHasGone) {
    Scene scene = floorScene();
    addDoor(scene, "gate", {.slide = {2, 0, 0}});
    World world(scene);
    const ActorId gate = world.findActor("gate");
    world.setOpenness(gate, 1);
    Walker({0.5f, 0, 0}).move(world, {0, 0, 0}, kFrame);
    Walker walker({0, 0, 0});
    world.shutDoor(gate);
    play(world, walker, {0, 0, 0}, 90);
    EXPECT_EQ(world.openness(gate), 0);
    EXPECT_NEAR(walker.feet().x, -0.8f, 0.01f);
}

TEST(Platform, CarriesAWalkerAlongUpDownAndAround) {
    for (const glm::vec4& speed : {glm::vec4(3, 0, 1, 0), {0, 4, 0, 0}, {1, -6, 0, 0}, {0, 0, 0, 2}}) {
        World world(yard());
        const auto placeAt = [&](float time) {
            return glm::rotate(placement(glm::vec3(0, 10, 0) + glm::vec3(speed) * time), speed.w * time, {0, 1, 0});
        };
        const ActorId raft = world.spawn("raft", placeAt(0));
        Walker walker({1, 11, 0});
        play(world, walker, {0, 0, 0}, 5);
        for (int frame = 1; frame <= 60; ++frame) {
            world.setTransform(raft, placeAt(static_cast<float>(frame) * kFrame));
            play(world, walker, {0, 0, 0}, 1);
            ASSERT_TRUE(walker.grounded()) << frame;
        }
        EXPECT_TRUE(near(walker.feet(), glm::vec3(placeAt(1) * glm::vec4(1, 1, 0, 1)), 0.01f));
        EXPECT_TRUE(near(walker.velocity(), glm::vec3(0), 0.01f));
        EXPECT_EQ(walker.contacts().at(0).actor, raft);
    }
}

TEST(Platform, CrushesAWalkerOnlyWhenThereIsNoRoom) {
    for (const glm::vec3& way : {glm::vec3(0, 1, 0), glm::vec3(1, 0, 0)}) {
        Scene scene = yard();
        addBlock(scene, {-9, 3.8f, -9}, {9, 4, 9});
        addBlock(scene, {1.3f, 0, -9}, {2, 4, 9});
        World world(scene);
        // Either way, the walker has 1 m of room.
        const glm::vec3 start(way.y > 0 ? 0 : -0.8f, 0, 0);
        const ActorId crate = world.spawn("crate", placement(start));
        Walker walker({0, way.y, 0});
        float gone = 0;
        for (int frame = 0; frame < 200 && !walker.isCrushed(); ++frame) {
            gone += kFrame;
            world.setTransform(crate, placement(start + way * gone));
            play(world, walker, {0, 0, 0}, 1);
        }
        EXPECT_GT(gone, 1.1f) << way.y;
        EXPECT_LT(gone, 1.35f) << way.y;
    }
}

TEST(SavedDoor, GoesOnAsItWould) {
    Scene scene = floorScene();
    addDoor(scene, "gate", {.slide = {2, 0, 0}});
    using Act = std::function<void(World&, ActorId)>;
    for (const Act& act : {Act([](World&, ActorId) {}), Act(&World::openDoor), Act(&World::shutDoor),
                           Act([](World&world, ActorId door) { world.breakDoor(door); })}) {
        World played(scene), loaded(scene);
        const ActorId gate = played.findDoor("gate"), again = loaded.findDoor("gate");
        played.setOpenness(gate, 0.3f);
        act(played, gate);
        loaded.setDoorState(again, played.doorState(gate));
        for (World* world : {&played, &loaded}) world->advance(0.2);
        EXPECT_EQ(loaded.openness(again), played.openness(gate));
        EXPECT_EQ(loaded.isBroken(again), played.isBroken(gate));
    }
}

TEST(Platform, AJumpLandsWhereItLeftTheDeck) {
    World world(yard());
    const ActorId raft = world.spawn("raft", glm::mat4(1));
    Walker walker({0, 1, 0});
    play(world, walker, {0, 0, 0}, 5);
    for (int frame = 1; frame <= 120; ++frame) {
        world.setTransform(raft, placement({5 * kFrame * static_cast<float>(frame), 0, 0}));
        if (frame == 20) walker.jump(5);
        play(world, walker, {0, 0, 0}, 1);
    }
    EXPECT_TRUE(near(walker.feet(), {10, 1, 0}, 0.01f));
}

TEST(Contacts, SayWhatAWalkerStandsOnAndRunsInto) {
    World world(yard());
    const ActorId crate = world.spawn("crate", placement({2, 0, 0}));
    Walker walker({0, 0, 0});
    play(world, walker, {3, 0, 0}, 10);
    EXPECT_TRUE(near(walker.velocity(), {3, 0, 0}, 1e-3f));
    play(world, walker, {3, 0, 0}, 50);
    EXPECT_TRUE(near(walker.velocity(), {0, 0, 0}, 1e-3f));
    ASSERT_EQ(walker.contacts().size(), 2U);
    for (const Contact& contact : walker.contacts()) {
        EXPECT_EQ(contact.actor, contact.isGround ? ActorId() : crate);
        EXPECT_TRUE(near(contact.normal, contact.isGround ? glm::vec3(0, 1, 0) : glm::vec3(-1, 0, 0), 1e-3f));
        EXPECT_NEAR(contact.position.x, contact.isGround ? 1.2f : 1.5f, 0.01f);
    }
}

TEST(SavedWalker, GoesOnExactlyOnAPlatformAndInMidJump) {
    for (const int savedAt : {10, 30}) {
        std::array<World, 2> worlds{World(yard()), World(yard())};
        std::array<Walker, 2> walkers{Walker({0, 1, 0}), Walker({9, 9, 9})};
        for (World& world : worlds) world.spawn("raft", glm::mat4(1));
        for (int frame = 0; frame < 100; ++frame) {
            for (int i = 0; i < 2; ++i) {
                worlds[i].setTransform(worlds[i].findActor("raft"),
                                       placement({0.03f * static_cast<float>(frame), 0, 0}));
                if (frame == 20) walkers[i].jump(4);
                play(worlds[i], walkers[i], {0.3f, 0, 0.4f}, 1);
            }
            if (frame == savedAt) walkers[1].restore(worlds[1], walkers[0].state());
        }
        EXPECT_EQ(walkers[1].state().feet, walkers[0].state().feet);
    }
}

TEST(CollisionMeshes, HoldWhatStandsStillWithItsFrontsOutwards) {
    Scene scene = yard();
    addObject(scene, makeQuad({0, 0, 0}, {2, 0, 0}, {0, 3, 0}), {}, glm::scale(placement({70, 0, 0}), {-1, 1, 1}));
    addObject(scene, makeQuad({0, 0, 0}, {0, 0, 1}, {0, 1, 0})).kind = ObjectKind::Dynamic;
    World world(scene);
    const ActorId crate = world.spawn("crate", placement({5, 0, 0}));
    EXPECT_TRUE(near(frontAreaOf(world.collisionMesh()), {0, 100 * 100, 6}));
    EXPECT_TRUE(near(frontAreaOf(world.collisionMesh(Bounds{{60, 0, -1}, {80, 1, 1}})), {0, 0, 6}));
    Bounds box;
    for (const glm::vec3& corner : world.collisionMesh(crate).positions) box.add(corner);
    EXPECT_TRUE(box.min == glm::vec3(4.5f, 0, -0.5f) && box.max == glm::vec3(5.5f, 1, 0.5f));

    const World hill(Scene{.materials = {{}}, .terrain = Terrain{Image<float>(5, 5, 2), {8, 8}, {{}}}});
    EXPECT_TRUE(near(frontAreaOf(hill.collisionMesh()), {0, 64, 0}, 1e-3f));
}

}  // namespace
}  // namespace sconce::test
