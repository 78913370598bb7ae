// A level's doors are moved at run time, and its light compared with a bake that has their leaves fixed there.

#include <algorithm>

#include "assets/animation/door_motion.hpp"
#include "core/color.hpp"
#include "levels.hpp"
#include "sconce/baked_light.hpp"
#include "sconce/shapes.hpp"
#include "support/compare.hpp"
#include "support/draw.hpp"
#include "world/light/probe_field.hpp"

namespace sconce::test {
namespace {

const BakeOptions kEvenTexels{.atlas = 256, .texelsPerMetre = 8, .samples = 48, .targets = {Target::Float}};
constexpr Door kSwingsAway{.hinge = {4, 0, -0.6f}, .angle = 90};  // Into the second room.

using Openness = std::vector<float>;  // Of each door.

// The leaves of the real doors are lit by probes, so they are hidden, as the fixed ones are.
Scene withLeavesFixed(Scene scene, const Openness& openness) {
    for (std::size_t i = 0; i < scene.actors.size(); ++i) {
        const Actor& door = scene.actors[i];
        const Prefab::Part& part = scene.prefabs[door.prefab].parts[0];
        scene.instances.push_back({.name = "leaf",
                                   .mesh = part.mesh,
                                   .material = part.material,
                                   .worldFromObject = doorMotion(*door.door, openness[i]) * door.worldFromPrefab});
    }
    scene.actors.clear();
    BakeOptions options = kEvenTexels;
    options.samples = 256;  // Nothing aims its rays at the doorways.
    Scene level = baked(std::move(scene), options);
    std::erase_if(level.instances, [](const Instance& instance) { return instance.name == "leaf"; });
    return level;
}

// One of each room, of two views from opposite walls: between them, nearly all of it but the ceiling.
std::vector<HdrImage> picturesOf(Scene level, const Openness& openness, int rooms) {
    Stage stage(std::move(level), {.show = Show::Lighting, .size = {64, 48}, .options = {.msaa = 1, .anisotropy = 1}});
    for (const ActorId door : stage.world.actors()) {
        stage.world.setOpenness(door, openness[door.index]);
        stage.world.setVisible(door, false);
    }
    std::vector<HdrImage> pictures;
    for (int room = 0; room < rooms; ++room) {
        const glm::vec3 middle(kRoomLength * (static_cast<float>(room) + 0.5f), 0, 0);
        HdrImage& both = pictures.emplace_back(stage.view.size.x, 0);
        for (const float side : {-1.0f, 1.0f}) {
            stage.view.camera = {.position = middle + glm::vec3(0, 2.8f, -1.9f * side),
                                 .lookAt = middle + glm::vec3(0, 0, side),
                                 .fov = 75};
            std::ranges::copy(stage.draw().pixels, std::back_inserter(both.pixels));
            both.height += stage.view.size.y;
        }
    }
    return pictures;
}

void expectLikeAFixedBake(const Scene& scene, const Scene& level, const Openness& openness, int rooms) {
    SCOPED_TRACE(testing::PrintToString(openness));
    const std::vector<HdrImage> expected = picturesOf(withLeavesFixed(scene, openness), {}, rooms);
    const std::vector<HdrImage> drawn = picturesOf(level, openness, rooms);
    for (std::size_t i = 0; i < drawn.size(); ++i) {
        const Difference difference = compare(drawn[i], expected[i]);
        EXPECT_LT(difference.error, 0.1) << "room " << i;
        EXPECT_NEAR(difference.light, 1, 0.1) << "room " << i;
    }
}

Scene doorsInARow(int rooms) {
    Scene scene = roomsInARow(rooms);
    for (int room = 0; room + 1 < rooms; ++room) addDoor(scene, room);
    scene.lights.push_back(lampAt({1.5f, 2, 0.3f}));
    scene.probeSettings.spacing = 1;
    return scene;
}

TEST(DoorStates, ASlidingDoorLightsTheShapeOfItsGap) {
    const Scene scene = doorsInARow(2);
    const Scene level = baked(scene, kEvenTexels);
    for (const float openness : {0.25f, 0.5f, 0.75f}) expectLikeAFixedBake(scene, level, {openness}, 2);
}

TEST(DoorStates, ASwingingLeafShadesAndReflectsWhereItStands) {
    Scene scene = doorsInARow(2);
    scene.actors[0].door = kSwingsAway;
    const Scene level = baked(scene, kEvenTexels);
    for (const float openness : {0.25f, 0.5f, 0.75f, 1.0f}) expectLikeAFixedBake(scene, level, {openness}, 2);
}

TEST(DoorStates, AnOpenLeafCastsAShadowUntilItIsBroken) {
    Scene scene = doorsInARow(2);
    scene.actors[0].door = kSwingsAway;
    scene.lights.push_back(lampAt({4.7f, 2, 1.5f}));
    const Scene level = baked(scene, kEvenTexels);
    expectLikeAFixedBake(scene, level, {1}, 2);

    Stage stage(level, {.show = Show::Lighting});
    stage.view.camera = {.position = {4.7f, 1, -1.3f}, .lookAt = {4.7f, 0, -1.3f}, .fov = 10};
    const auto lightBehindLeaf = [&] {
        return glm::vec2(brightness(meanOf(stage.draw())),
                         brightness(world::ProbeField(world::State::of(stage.world)).lightAround({4.6f, 0.8f, -1.2f})));
    };
    const glm::vec2 shut = lightBehindLeaf();
    stage.world.set("0", 1);
    const glm::vec2 open = lightBehindLeaf();
    stage.world.breakDoor(stage.world.findDoor("0"), {.splinters = 0});
    const glm::vec2 broken = lightBehindLeaf();
    for (int i = 0; i < 2; ++i) {
        EXPECT_LT(open[i], 0.75f * shut[i]) << i;
        EXPECT_NEAR(broken[i], shut[i], 0.1f * shut[i]) << i;
    }
}

// A correction takes away a beam that is a hundred times brighter than what it leaves.
TEST(DoorStates, ABeamThatIsShutOutLeavesNoStain) {
    Scene scene = doorsInARow(2);
    scene.lights = {{.type = LightType::Spot,
                     .color = {1, 0.9f, 0.8f},
                     .intensity = 100,
                     .position = {1, 2.9f, 0},
                     .direction = glm::normalize(glm::vec3(3, -1.5f, 0)),
                     .outerCone = 14}};
    Stage stage(baked(scene, kEvenTexels), {.show = Show::Lighting});
    stage.world.set("0", 0.5f);
    stage.view.camera = {.position = {7, 2, 0}, .lookAt = {7, 0, 0}, .fov = 25};
    const HdrImage floor = stage.draw();
    const glm::vec3 mean = meanOf(floor);
    for (const glm::vec4& pixel : floor.pixels) ASSERT_NEAR(pixel.r / pixel.g, mean.r / mean.g, 0.02f);
    stage.world.set("0", 1);
    EXPECT_GT(meanOf(stage.draw()).g, 10 * mean.g);
}

TEST(DoorStates, ALeafThatIsJustAjarStaysDarkOnItsDarkSide) {
    Scene scene = doorsInARow(2);
    scene.actors[0].door = kSwingsAway;
    scene.probeSettings.spacing = 0.4f;
    Stage stage(baked(scene, {.atlas = 96, .samples = 24, .targets = {Target::Float}}), {.show = Show::Lighting});
    stage.world.set("0", 0.1f);
    const auto lightFrom = [&](float x) {
        stage.view.camera = {.position = {x, 1.1f, 0}, .lookAt = {4, 1.1f, 0}, .fov = 40};
        return meanOf(stage.draw()).g;
    };
    EXPECT_LT(lightFrom(5), 0.02f * lightFrom(3));
}

TEST(DoorStates, LightPassesAnyNumberInARow) {
    const Scene scene = doorsInARow(4);
    const Scene level = baked(scene, kEvenTexels);
    for (const Openness& openness : {Openness{1, 1, 1}, Openness{1, 0.5f, 1}})
        expectLikeAFixedBake(scene, level, openness, 4);
}

// There are more switches than a door gives layers to, so the last one's light goes on by relays.
TEST(DoorStates, RelaysCarryTheLightThatHasNoLayers) {
    constexpr int kRooms = 4;
    Scene scene = doorsInARow(kRooms);
    // Screens keep one doorway from seeing the next.
    for (int room = 1; room + 1 < kRooms; ++room) {
        const float x = kRoomLength * (static_cast<float>(room) + 0.5f);
        addObject(scene, makeBox({x - 0.05f, 0, -0.8f}, {x + 0.05f, 2.4f, 0.8f}), lambert(glm::vec3(0.6f)));
    }
    scene.lights = {lampAt({3.5f, 2.5f, 1.6f})};
    Scene switched = scene;
    switched.lights.clear();
    for (const char* name : {"a", "b", "c", "last"}) {
        Light& lamp = switched.lights.emplace_back(scene.lights[0]);
        lamp.name = name;
        lamp.mode = LightMode::Switchable;
        lamp.level = lamp.name == "last" ? 1 : 0;
    }
    const Scene level = baked(switched, kEvenTexels);
    EXPECT_TRUE(std::ranges::any_of(level.baked->layers,
                                    [](const LightLayer& layer) { return layer.light == 3 && !layer.feeds.empty(); }));
    expectLikeAFixedBake(scene, level, {1, 1, 1}, kRooms);
    EXPECT_EQ(meanOf(picturesOf(level, {1, 0, 1}, kRooms).back()), glm::vec3(0));
}

}  // namespace
}  // namespace sconce::test
