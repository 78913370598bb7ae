#include <algorithm>

#include "core/color.hpp"
#include "core/math.hpp"
#include "levels.hpp"
#include "sconce/baked_light.hpp"
#include "sconce/shapes.hpp"
#include "support/compare.hpp"
#include "support/draw.hpp"
#include "support/gpu_bytes.hpp"
#include "world/light/probe_field.hpp"

namespace sconce::test {
namespace {

constexpr Shot kLighting{.show = Show::Lighting};

// From the corner of a room, across its floor and two walls, with no door in sight.
Camera acrossRoom(int room) {
    const float x = kRoomLength * static_cast<float>(room);
    return {.position = {x + 2, 1.8f, -0.8f}, .lookAt = {x + 2, 0.8f, 2}, .fov = 70};
}

float lightIn(Stage& stage, const Camera& camera) {
    stage.view.camera = camera;
    return brightness(meanOf(stage.draw()));
}

std::vector<float> lightInRooms(Stage& stage, int count) {
    std::vector<float> light(count);
    for (int room = 0; room < count; ++room) light[room] = lightIn(stage, acrossRoom(room));
    return light;
}

std::vector<float> lightWithNoDoors(const Scene& scene, int rooms) {
    Stage stage(baked(scene, {.atlas = 96, .samples = 192, .targets = {Target::Float}}), kLighting);
    return lightInRooms(stage, rooms);
}

// Lamps whose light comes through the doorway straight, only by bouncing, and from an emitter.
Scene twoRoomsLitBy(int kind) {
    Scene scene = roomsInARow(2);
    if (kind == 0) scene.lights.push_back(lampAt({2, 2, 0.3f}));
    if (kind == 1) scene.lights.push_back(lampAt({3.5f, 2.5f, 1.6f}));
    if (kind == 2) addRoom(scene, {{1, 1.5f, 0}, {1.2f, 1.7f, 0.2f}}, {.emission = glm::vec3(200)});
    if (kind == 2) flipFaces(scene.meshes.back());
    return scene;
}

TEST(Doors, ShutStopsTheLightAndOpenIsAsIfThereWereNone) {
    for (int kind = 0; kind < 3; ++kind) {
        SCOPED_TRACE(kind);
        Scene scene = twoRoomsLitBy(kind);
        const std::vector<float> expected = lightWithNoDoors(scene, 2);
        addDoor(scene, 0);
        Stage stage(baked(scene), kLighting);
        EXPECT_LT(lightIn(stage, acrossRoom(1)), 0.002f * expected[1]);

        stage.world.set("0", 1);
        const std::vector<float> open = lightInRooms(stage, 2);
        EXPECT_NEAR(open[0], expected[0], 0.025f * expected[0]);
        EXPECT_NEAR(open[1], expected[1], 0.06f * expected[1]);
    }
}

TEST(Doors, AHotSpotBeyondOneLeavesNoSpecks) {
    Scene scene = roomsInARow(2);
    scene.lights.push_back(lampAt({3.2f, 2.85f, 0}));  // Seen through the doorway, its ceiling is tiny and very bright.
    addDoor(scene, 0);
    Stage stage(baked(scene, {.atlas = 384, .samples = 24, .targets = {Target::Float}}), kLighting);
    stage.world.set("0", 1);
    stage.view.camera = {.position = {4.8f, 2, 0}, .lookAt = {4.8f, 0, 0}, .fov = 16};
    const HdrImage floor = stage.draw();

    constexpr int kStep = 6;
    const auto at = [&](int x, int y) { return brightness(glm::vec3(floor.at(x, y))); };
    float worst = 0;
    for (int y = kStep; y < floor.height - kStep; ++y) {
        for (int x = kStep; x < floor.width - kStep; ++x) {
            const float around = (at(x - kStep, y) + at(x + kStep, y) + at(x, y - kStep) + at(x, y + kStep)) / 4;
            worst = std::max(worst, at(x, y) / around - 1);
        }
    }
    EXPECT_LT(worst, 0.03f);
}

TEST(Doors, EachFaceHasItsOwnSidesLight) {
    for (const bool hinged : {false, true}) {
        SCOPED_TRACE(hinged ? "hinged" : "sliding");
        Scene scene = twoRoomsLitBy(0);
        Actor& door = addDoor(scene, 0);
        if (hinged) door.door = {.hinge = {4, 0, -0.6f}, .angle = -90};
        Stage stage(baked(scene), kLighting);
        const Camera nearFace{.position = {3, 1.6f, -0.2f}, .lookAt = {4, 1.6f, -0.2f}, .fov = 30};
        const Camera farFace{.position = {5, 1.6f, -0.2f}, .lookAt = {4, 1.6f, -0.2f}, .fov = 30};
        const float lit = lightIn(stage, nearFace);
        EXPECT_GT(lit, 10 / kPi / 4.5f);  // The lamp alone gives that.
        EXPECT_LT(lightIn(stage, farFace), 0.002f * lit);

        stage.world.set("0", 0.1f);
        EXPECT_NEAR(lightIn(stage, nearFace), lit, 0.15f * lit);
        EXPECT_LT(lightIn(stage, farFace), 0.03f * lit);
    }
}

TEST(Doors, LetLightOnToTheProbes) {
    Scene scene = twoRoomsLitBy(0);
    const World without(baked(scene));
    addDoor(scene, 0);
    World world(baked(scene));
    world::ProbeField field(world::State::of(world));
    const std::array<glm::vec3, 3> points{{{4.2f, 1, 0}, {5.5f, 1, 0}, {6, 1.5f, 1.5f}}};
    for (const glm::vec3& point : points) {
        EXPECT_LT(brightness(field.lightAround(point)),
                  1e-4f * brightness(world::ProbeField(world::State::of(without)).lightAround(point)));
    }

    world.breakDoor(world.findDoor("0"));
    field.update();
    for (const glm::vec3& point : points) {
        const float expected = brightness(world::ProbeField(world::State::of(without)).lightAround(point));
        EXPECT_NEAR(brightness(field.lightAround(point)), expected, 0.08f * expected) << point.x;
    }
}

TEST(Doors, LightPassesTwoOnlyWhenBothAreOpen) {
    Scene scene = roomsInARow(3);
    scene.lights.push_back(lampAt({1, 1.6f, 0.2f}));
    const std::vector<float> expected = lightWithNoDoors(scene, 3);
    addDoor(scene, 0);
    addDoor(scene, 1);
    Stage stage(baked(scene), kLighting);
    stage.world.set("1", 1);
    EXPECT_EQ(lightIn(stage, acrossRoom(2)), 0);
    stage.world.set("0", 1);
    const std::vector<float> open = lightInRooms(stage, 3);
    for (int room = 0; room < 3; ++room) EXPECT_NEAR(open[room], expected[room], 0.08f * expected[room]) << room;
    stage.world.set("1", 0);
    EXPECT_EQ(lightIn(stage, acrossRoom(2)), 0);
}

TEST(Doors, LetTheSkyAndTheSunIn) {
    Scene scene = roomsInARow(2);
    // The first room loses its ceiling.
    Mesh& shell = scene.meshes[0];
    for (std::size_t i = shell.indices.size(); i > 0; i -= 3) {
        if (shell.normals[shell.indices[i - 1]].y < 0)
            shell.indices.erase(shell.indices.begin() + static_cast<int>(i) - 3,
                                shell.indices.begin() + static_cast<int>(i));
    }
    addObject(scene, makeQuad({4, kRoomHeight, -2}, {4, 0, 0}, {0, 0, 4}), lambert(glm::vec3(0.6f)));
    scene.sky.color = glm::vec3(1);
    scene.lights.push_back(
        {.type = LightType::Directional, .intensity = 4, .direction = glm::normalize(glm::vec3(1, -1, 0.1f))});
    const float expected = lightWithNoDoors(scene, 2)[1];
    addDoor(scene, 0);
    Stage stage(baked(scene), kLighting);
    EXPECT_LT(lightIn(stage, acrossRoom(1)), 0.002f * expected);
    stage.world.set("0", 1);
    EXPECT_NEAR(lightIn(stage, acrossRoom(1)), expected, 0.06f * expected);
}

TEST(Doors, LetInASkyThatLightsNothingWhileTheyAreShut) {
    Scene scene;
    addRoom(scene, {{0, 0, -2}, {kRoomLength, kRoomHeight, 2}}, lambert(glm::vec3(0)));
    // The ceiling becomes a hatch, which has no back.
    Mesh& shell = scene.meshes[0];
    for (std::size_t i = shell.indices.size(); i > 0; i -= 3) {
        const auto end = shell.indices.begin() + static_cast<int>(i);
        if (shell.normals[end[-1]].y < 0) shell.indices.erase(end - 3, end);
    }
    scene.camera = {.position = {2, 1, 0}, .lookAt = {2, 0, 0}, .fov = 10};
    addDoor(scene, 0).door->slide = {0, 0, 50};
    scene.meshes.back() = makeQuad({-kRoomLength, kRoomHeight, -2}, {kRoomLength, 0, 0}, {0, 0, 4});
    scene.sky.color = glm::vec3(1);
    Stage stage(baked(scene, {.atlas = 64, .samples = 512, .denoiser = Denoiser::Off, .targets = {Target::Float}}),
                kLighting);
    EXPECT_EQ(meanOf(stage.draw()), glm::vec3(0));
    stage.world.set("0", 1);
    const float tangent = 2 / std::hypot(2.0f, kRoomHeight);  // The form factor of a square over its middle.
    EXPECT_NEAR(meanOf(stage.draw()).g, 4 / kPi * tangent * std::atan(tangent), 0.015f);
}

TEST(Doors, AreKeptOnlyWhereTheyMatter) {
    constexpr int kRooms = 21;
    Scene scene = roomsInARow(kRooms);
    for (int room = 0; room < kRooms; ++room) {
        scene.lights.push_back(lampAt({kRoomLength * static_cast<float>(room) + 2, 2.5f, 1}));
        if (room > 0) addDoor(scene, room - 1);
    }
    const BakeReport report =
        bake(scene, {.quality = Quality::Draft, .atlas = 256, .samples = 8, .targets = {Target::Float}}).report;
    EXPECT_GE(report.layers, kRooms - 1U);
    EXPECT_LT(report.layerTexels, 3U * 256 * 256);
}

TEST(BakedWalls, CannotBeMoved) {
    World world(baked(roomsInARow(1), {.atlas = 32, .samples = 1}));
    EXPECT_THROW(world.setTransform(0, placement({1, 0, 0})), Error);
}

TEST(SwitchableLights, DimAndRecolourWithTheirBounce) {
    Scene scene = roomsInARow(2);
    scene.lights = {lampAt({2, 2.5f, 0}), lampAt({1, 1, 1}, 2)};
    for (Light& light : scene.lights) light.color = {1, 0.5f, 0};
    const std::vector<float> expected = lightWithNoDoors(scene, 2);
    for (Light& light : scene.lights) {
        light.name = "lamps";
        light.mode = LightMode::Switchable;
    }
    addDoor(scene, 0);
    Stage stage(baked(scene), kLighting);
    stage.world.set("0", 1);
    const std::vector<float> on = lightInRooms(stage, 2);
    EXPECT_NEAR(on[0], expected[0], 0.025f * expected[0]);
    EXPECT_NEAR(on[1], expected[1], 0.06f * expected[1]);

    stage.world.set("lamps", 0.25f);
    EXPECT_NEAR(lightIn(stage, acrossRoom(1)), on[1] / 4, 0.002f * on[1]);
    stage.world.setLightColor("lamps", {0, 0, 6});
    const glm::vec3 blue = meanOf(stage.draw());
    EXPECT_EQ(blue.r + blue.g, 0);
    EXPECT_NEAR(blue.b, 3 * on[1], 0.01f * on[1]);

    stage.world.set("lamps", 0);
    EXPECT_EQ(lightInRooms(stage, 2), std::vector<float>(2, 0));
}

TEST(SwitchableLights, KeepTheirSharpShadowsInAFractionOfAWholePage) {
    constexpr std::size_t kSide = 512;
    const BakeOptions options{.quality = Quality::Draft, .atlas = kSide, .samples = 4, .targets = {Target::Float}};
    Scene scene = twoRoomsLitBy(0);
    scene.probeSettings.spacing = 2;
    scene.camera = {.position = {6.5f, 2.5f, 0}, .lookAt = {5.5f, 0, 0}};  // At the edges of the beam.
    const auto drawn = [](const Scene& level) {
        const HeadlessContext context;
        const World world(level);
        const HdrImage picture =
            Renderer(GpuBytes::loader, world, Shot().options)
                .captureLinear({.camera = level.camera, .size = {128, 128}, .show = Show::Lighting});
        return std::pair(picture, GpuBytes::allocated);
    };
    const auto [fixedPicture, fixedBytes] = drawn(baked(scene, options));
    scene.lights[0].mode = LightMode::Switchable;
    const Scene level = baked(scene, options);
    const auto [picture, bytes] = drawn(level);
    EXPECT_LT(compare(picture, fixedPicture).error, 0.03);
    // In bytes a texel, a whole page of halves would take 10.7, and tiles in every mip over 4.
    EXPECT_LT(bytes - fixedBytes, 3 * kSide * kSide / 2);
    EXPECT_LT(level.baked->layers.at(0).tiles.size() * sizeof(LayerTile), kSide * kSide);
}

TEST(SwitchableLights, KeepALoneBounceWhereNothingElseReaches) {
    Scene scene = twoRoomsLitBy(0);
    const Camera wallBesideTheDoorway{.position = {6, 1.5f, 1.3f}, .lookAt = {4, 1.5f, 1.3f}, .fov = 25};
    const auto lightOnWall = [&] {
        Stage stage(baked(scene, {.atlas = 96, .samples = 128, .bounces = 1, .targets = {Target::Float}}), kLighting);
        return lightIn(stage, wallBesideTheDoorway);
    };
    const float expected = lightOnWall();
    scene.lights[0].mode = LightMode::Switchable;
    EXPECT_NEAR(lightOnWall(), expected, 0.15f * expected);
}

TEST(SwitchableLights, AllOffLeaveARoomDarkWhateverSeepsIn) {
    Scene scene = roomsInARow(1);
    scene.lights.push_back({.name = "lamp", .mode = LightMode::Switchable, .intensity = 10, .position = {2, 2.5f, 0}});
    scene.ambient = glm::vec3(1e-4f);
    Stage stage(baked(scene, {.atlas = 48, .samples = 8}));
    stage.view.camera = acrossRoom(0);
    EXPECT_GT(middleOf(stage.renderer.capture(stage.view)).g, 100);
    stage.world.set("lamp", 0);
    EXPECT_LT(middleOf(stage.renderer.capture(stage.view)).g, 30);
}

TEST(SwitchableLights, GiveTheSameBytesOnAnyNumberOfThreads) {
    Scene scene = twoRoomsLitBy(0);
    scene.lights[0].mode = LightMode::Switchable;
    addDoor(scene, 0);
    const Scene one = baked(scene, {.atlas = 48, .samples = 8, .threads = 1});
    const Scene many = baked(scene, {.atlas = 48, .samples = 8, .threads = 4});
    ASSERT_GE(one.baked->layers.size(), 2U);
    ASSERT_EQ(many.baked->layers.size(), one.baked->layers.size());
    for (std::size_t layer = 0; layer < one.baked->layers.size(); ++layer) {
        const auto sameTile = [](const LayerTile& a, const LayerTile& b) {
            return a.scale == b.scale && a.codes == b.codes;
        };
        const auto sameLight = [](const ProbeLight& a, const ProbeLight& b) { return a.harmonics == b.harmonics; };
        EXPECT_TRUE(std::ranges::equal(one.baked->layers[layer].tiles, many.baked->layers[layer].tiles, sameTile));
        EXPECT_TRUE(
            std::ranges::equal(one.baked->layers[layer].probeLight, many.baked->layers[layer].probeLight, sameLight));
    }
}

}  // namespace
}  // namespace sconce::test
