#include "props.hpp"
#include "sconce/particles.hpp"

namespace sconce::test {
namespace {

Scene paintedCrate() {
    Scene model{.textures = {{.name = "paint", .image = ByteImage(4, 4)}}};
    Material paint{.name = "paint"};
    paint.map(MapSlot::Color).texture = 0;
    addObject(model, makeBox({0, 0, 0}, {1, 1, 1}), paint);
    return model;
}

TEST(Handles, OfAnEarlierWorldNameNothingInTheNext) {
    Scene level = floorScene();
    addPost(level);
    World world(level);
    const ActorId coin = world.spawn("post", glm::mat4(1));
    const LightId torch = world.addLight({});
    const EmitterId smoke = world.particles().add({});

    world = World(level);
    const ActorId player = world.spawn("post", glm::mat4(1));
    ASSERT_EQ(player.index, coin.index);
    ASSERT_EQ(world.addLight({}).index, torch.index);
    world.particles().add({});
    EXPECT_FALSE(world.exists(coin));
    EXPECT_THAT([&] { world.remove(coin); }, throwsWith("another world"));
    EXPECT_THAT([&] { world.removeLight(torch); }, throwsWith("another world"));
    EXPECT_FALSE(world.particles().contains(smoke));
    EXPECT_TRUE(world.exists(player));

    const World moved = std::move(world);
    EXPECT_TRUE(moved.exists(player));
}

TEST(Unloading, APrefabTakesItsActorsAndAssetsWithIt) {
    World world(floorScene());
    const int crate = world.addPrefab("crate", paintedCrate());
    const ActorId one = world.spawn("crate", glm::mat4(1));
    world.removePrefab(crate);
    EXPECT_FALSE(world.exists(one));
    EXPECT_TRUE(world.scene().meshes.at(1).positions.empty() && world.scene().textures.at(0).image.empty());
    EXPECT_FALSE(world.scene().meshes[0].positions.empty());
    EXPECT_NEAR(world.castRay({.origin = {0.5f, 3, 0.5f}, .direction = {0, -1, 0}})->distance, 3, 1e-5f);
    EXPECT_THAT([&] { world.spawn({.prefab = crate}); }, throwsWith("removed"));
    EXPECT_THAT([&] { world.removePrefab(crate); }, throwsWith("removed"));
    EXPECT_THROW(world.findPrefab("crate"), Error);

    EXPECT_NE(world.addPrefab("crate", paintedCrate()), crate);
    EXPECT_TRUE(world.exists(world.spawn("crate", glm::mat4(1))));
    EXPECT_EQ(triangleCount(World(world.scene()).scene()), 2 + 12);
}

TEST(Unloading, APrefabLeavesWhatIsStillInUse) {
    World world;
    const int crate = world.addPrefab("crate", paintedCrate());
    world.particles().add({.material = world.findMaterial("paint")});
    world.removePrefab(crate);
    EXPECT_TRUE(world.scene().meshes[0].positions.empty());
    EXPECT_FALSE(world.scene().textures[0].image.empty());

    const int barrel = world.addPrefab("barrel", paintedCrate());
    Material relabelled;
    relabelled.map(MapSlot::Color).texture = world.addTexture({.image = ByteImage(2, 2)});
    world.setMaterial(1, relabelled);
    world.removePrefab(barrel);
    EXPECT_FALSE(world.scene().textures.back().image.empty());
}

TEST(Unloading, ASkinnedPrefabOrADoorMayGoWhileItMoves) {
    Scene level = floorScene();
    addPost(level);
    addDoor(level, "gate", {.slide = {0, 2, 0}});
    World world(level);
    world.play(world.spawn("post", glm::mat4(1)), "bow");
    world.openDoor(world.findDoor("gate"));
    world.advance(0.5);
    world.removePrefab(world.findPrefab("post"));
    world.removePrefab(world.findPrefab("gate"));
    world.advance(0.1);
    EXPECT_TRUE(world.actors().empty());
    EXPECT_FALSE(world.castRay({.origin = {0, 1.5f, 3}}));
    EXPECT_EQ(world::State::of(world).openness(0), 1);
}

TEST(Unloading, ATextureIsTakenFromItsMaterialsAlone) {
    Scene level = paintedCrate();
    addBlock(level, {2, 0, 0}, {3, 1, 1});
    World world(level);
    const ChangeLog& materials = world::State::of(world).changes.materials;
    Stamp seen = materials.latest();
    world.removeTexture(0);
    EXPECT_TRUE(world.scene().textures[0].image.empty());
    EXPECT_FALSE(world.scene().materials[0].map(MapSlot::Color));
    EXPECT_THAT(materials.catchUp(seen), testing::ElementsAre(0));
    EXPECT_THROW(world.removeTexture(1), Error);
    EXPECT_EQ(world.addTexture({.image = ByteImage(1, 1)}), 1);
}

TEST(ChangeLog, GivesEachReaderWhatItHasMissedOnce) {
    ChangeLog log;
    Stamp early = 0;
    for (const int item : {4, 1, 4}) log.mark(item);
    Stamp late = log.latest();
    log.mark(2);
    EXPECT_THAT(log.catchUp(early), testing::ElementsAre(1, 2, 4));
    EXPECT_THAT(log.catchUp(late), testing::ElementsAre(2));
    EXPECT_TRUE(log.catchUp(early).empty());
    EXPECT_EQ(log.stampOf(3), 0);
}

}  // namespace
}  // namespace sconce::test
