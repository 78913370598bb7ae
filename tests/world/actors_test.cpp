#include "props.hpp"
#include "sconce/particles.hpp"

namespace sconce::test {
namespace {

Scene furnishedScene() {
    Scene scene = floorScene();
    addPost(scene);
    addDoor(scene, "gate", {.slide = {0, 2, 0}, .seconds = 2}, 3);
    addDoor(scene, "hatch", {.hinge = {-0.5f, 0, 6}, .angle = 90}, 6);
    scene.spawnPoints = {{"den", {5, 0, 0}, {1, 0, 0}}};
    scene.lights = {{.name = "hall", .mode = LightMode::Switchable},
                    {.name = "fixed"},
                    {.name = "hall", .mode = LightMode::Switchable}};
    return scene;
}

TEST(Actors, AreSpawnedMovedAndRemoved) {
    World world(furnishedScene());
    const ActorId post = world.spawn("post", world.findSpawnPoint("den"));
    EXPECT_EQ(world.findActor("post"), post);
    EXPECT_TRUE(near(glm::vec3(world.worldFromNode(post, "neck") * glm::vec4(0, 0, 1, 1)), {6, 1, 0}));
    world.setTransform(post, placement({0, 3, 0}));
    EXPECT_TRUE(near(world.bounds(post).max, {0.1f, 5, 0.1f}));
    EXPECT_EQ(world.scene().instances.back().actor, post.index);
    EXPECT_LT(world::State::of(world).changes.staticInstances.latest(), post.generation);

    world.remove(post);
    EXPECT_FALSE(world.scene().instances.back().visible);
    EXPECT_EQ(world.actors().size(), 2);
}

TEST(Actors, APlaceIsUsedAgainButAHandleNever) {
    World world(furnishedScene());
    const ActorId first = world.spawn("post", glm::mat4(1));
    world.play(first, "bow");
    const std::size_t instances = world.scene().instances.size();
    world.remove(first);
    const ActorId second = world.spawn("post", glm::mat4(1));
    EXPECT_EQ(world.scene().instances.size(), instances);
    EXPECT_TRUE(world.scene().instances.back().visible);
    EXPECT_EQ(world.playing(second), "");
    EXPECT_FALSE(world.exists(first));
    EXPECT_THAT([&] { world.remove(first); }, throwsWith("removed"));
    EXPECT_THAT([&] { world.remove({}); }, throwsWith("no actor"));
}

TEST(Actors, AMissingNameListsThoseThatExistAndChangesNothing) {
    World world(furnishedScene());
    const ActorId post = world.spawn("post", glm::mat4(1));
    const Stamp before = lastChangeOf(world);
    EXPECT_THAT([&] { world.play(post, "run"); }, throwsWith(R"(no clip "run"; choose "bow" or "grow")"));
    EXPECT_THAT([&] { world.spawn({.animation = "run"}); }, throwsWith(R"("bow" or "grow")"));
    EXPECT_THAT([&] { world.findDoor("post"); }, throwsWith(R"(choose "gate" or "hatch")"));
    EXPECT_THAT([&] { world.spawn("ghost", glm::mat4(1)); }, throwsWith(R"("post", "gate" or "hatch")"));
    EXPECT_THAT([&] { world.setLightLevel("fixed", 0); }, throwsWith(R"(choose "hall")"));
    EXPECT_THAT([&] { world.set("cellar", 1); }, throwsWith(R"("gate", "hatch" or "hall")"));
    EXPECT_THAT([&] { world.set("gate", 2); }, throwsWith("from 0 to 1"));
    EXPECT_THAT([&] { world.openDoor(post); }, throwsWith("is no door"));
    EXPECT_EQ(lastChangeOf(world), before);
}

TEST(Actors, ALoadedModelBecomesAPrefabWithItsOwnTextures) {
    Scene model;
    addPost(model);
    model.actors = {{.worldFromPrefab = placement({0, 0, 1}, {1, 0, 0})}};
    model.textures = {{.name = "paint", .image = ByteImage(1, 1)}};
    addObject(model, makeBox(glm::vec3(0), glm::vec3(0.5f)), {}, placement({-3, 0, 0}));
    model.materials.back().map(MapSlot::Color).texture = 0;

    Scene scene = furnishedScene();
    scene.textures = {{.name = "other", .image = ByteImage(1, 1)}};
    World world(std::move(scene));
    world.addPrefab("guest", model);
    EXPECT_THROW(world.addPrefab("guest", model), Error);
    const ActorId guest = world.spawn("guest", placement({0, 10, 0}));
    world.play(guest, "bow", {.fade = 0, .loop = false});
    world.advance(2);
    EXPECT_TRUE(near(world.bounds(guest).min, {-3, 10, 0}));
    EXPECT_TRUE(near(world.bounds(guest).max, {1, 11.1f, 1.1f}));
    const Material& paint = world.scene().materials[world.scene().prefabs.back().parts[0].material];
    EXPECT_EQ(world.scene().textures[paint.map(MapSlot::Color).texture].name, "paint");
}

TEST(Doors, SlideOrSwingInTheirOwnTime) {
    World world(furnishedScene());
    const ActorId gate = world.findDoor("gate"), hatch = world.findDoor("hatch");
    world.openDoor(gate);
    world.openDoor(hatch);
    world.advance(1.5);
    EXPECT_FLOAT_EQ(world.openness(gate), 0.75f);
    EXPECT_TRUE(near(world.bounds(gate).min, {-0.5f, 1.5f, 2.95f}));
    EXPECT_TRUE(near(world.bounds(hatch).min, {-0.55f, 0, 5}));
    EXPECT_TRUE(near(world.doorway(hatch).min, {-0.5f, 0, 5.95f}));
    world.shutDoor(gate);
    world.advance(0.5);
    EXPECT_FLOAT_EQ(world.openness(gate), 0.5f);

    world.set("gate", 0.25f);
    const Stamp before = lastChangeOf(world);
    world.advance(5);
    EXPECT_EQ(world.openness(gate), 0.25f);
    EXPECT_EQ(lastChangeOf(world), before);
}

TEST(Doors, AreFoundByTheirDoorwayWhenOpen) {
    World world(furnishedScene());
    const Ray gaze{.origin = {0, 1, 0}, .direction = {0, 0, 1}};
    world.set("gate", 1);
    EXPECT_EQ(world.doorAlong(gaze), world.findDoor("gate"));
    EXPECT_FALSE(world.doorAlong({.origin = gaze.origin, .direction = gaze.direction, .reach = 2}));
    world.breakDoor(world.findDoor("gate"));
    EXPECT_EQ(world.doorAlong(gaze), world.findDoor("hatch"));
}

TEST(Doors, BreakIntoSplintersOfTheirOwnMaterial) {
    Scene scene = furnishedScene();
    scene.materials[scene.prefabs[1].parts[0].material].color = {0.4f, 0.2f, 0.1f};
    World world(std::move(scene));
    const ActorId gate = world.findDoor("gate");
    world.breakDoor(gate, {.splinters = 50});
    world.shutDoor(gate);
    world.advance(0.1);
    EXPECT_EQ(world.openness(gate), 1);
    EXPECT_EQ(world.particles().count(), 50);
    EXPECT_EQ(world.scene().materials.back().color, glm::vec3(0.4f, 0.2f, 0.1f));
    EXPECT_EQ(world.castRay({.origin = {0, 1, 0}, .direction = {0, 0, 1}})->actor, world.findDoor("hatch"));
    world.advance(5);
    EXPECT_EQ(world.particles().count(), 0);
}

TEST(Lights, ThatShareANameSwitchTogether) {
    World world(furnishedScene());
    world.set("hall", 0.5f);
    world.setLightColor("hall", {1, 0, 0});
    for (const Light& light : world.scene().lights) {
        EXPECT_EQ(light.level, light.name == "hall" ? 0.5f : 1);
        EXPECT_EQ(light.color.g, light.name == "hall" ? 0 : 1);
    }
    const Stamp before = lastChangeOf(world);
    world.setLightLevel("hall", 0.5f);
    EXPECT_EQ(lastChangeOf(world), before);
}

TEST(Lights, DynamicOnesComeAndGoWithoutPilingUp) {
    World world(furnishedScene());
    const LightId flash = world.addLight({.intensity = 5});
    EXPECT_EQ(world.scene().lights[flash.index].mode, LightMode::Dynamic);
    world.removeLight(flash);
    EXPECT_EQ(world.scene().lights[flash.index].intensity, 0);
    const LightId torch = world.addLight({});
    EXPECT_EQ(torch.index, flash.index);
    EXPECT_THAT([&] { world.setLight(flash, {}); }, throwsWith("removed"));
}

}  // namespace
}  // namespace sconce::test
