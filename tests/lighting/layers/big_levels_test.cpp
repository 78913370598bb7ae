// A lamp or a door costs only where its light reaches, and loses none of that light for it.

#include <algorithm>

#include "../levels.hpp"
#include "core/math.hpp"
#include "scene/layer_image.hpp"
#include "sconce/baked_light.hpp"
#include "sconce/shapes.hpp"
#include "support/compare.hpp"
#include "support/draw.hpp"

namespace sconce::test {
namespace {

const BakeOptions kCoarsely{.quality = Quality::Draft, .texelsPerMetre = 2, .samples = 2, .targets = {Target::Float}};

double raysOf(const BakeReport& report, const std::string& stage) {
    return static_cast<double>(std::ranges::find(report.stages, stage, &BakeReport::Stage::name)->rays);
}

enum class Lighting { FixedLamps, SwitchedLamps, SwitchedEmitters };

BakeReport bakeTower(int storeys, Lighting lighting) {
    Scene scene;
    scene.probeSettings.spacing = 2;
    for (int storey = 0; storey < storeys; ++storey) {
        const glm::vec3 floor(0, 3.2f * static_cast<float>(storey), 0);
        addRoom(scene, {floor, floor + 3.0f});
        Light& light = scene.lights.emplace_back(lampAt(floor + glm::vec3(1, 2, 1), 1));
        if (lighting != Lighting::FixedLamps) light.mode = LightMode::Switchable;
        if (lighting != Lighting::SwitchedEmitters) continue;
        light.type = LightType::Emission;
        light.name = std::to_string(storey);
        addObject(scene, makeQuad(light.position, {1, 0, 0}, {0, 0, 1}),
                  {.emission = glm::vec3(5), .emissionSwitch = storey});
    }
    return bake(scene, kCoarsely).report;
}

TEST(BigLevels, SealedRoomsCastRaysInProportion) {
    for (const Lighting lighting : {Lighting::FixedLamps, Lighting::SwitchedLamps, Lighting::SwitchedEmitters}) {
        SCOPED_TRACE(static_cast<int>(lighting));
        const BakeReport few = bakeTower(10, lighting), many = bakeTower(50, lighting);
        for (const char* stage : {"lamps", "probes", "layers"})
            EXPECT_LE(raysOf(many, stage), 6 * raysOf(few, stage)) << stage;
        EXPECT_EQ(many.layers, lighting == Lighting::FixedLamps ? 0U : 50U);
        EXPECT_LE(many.layerTexels, 6 * few.layerTexels);
    }
}

TEST(BigLevels, DoorsCastRaysInProportion) {
    const auto bakeRow = [](int doors) {
        Scene scene = roomsInARow(doors + 1);
        scene.probeSettings.spacing = 2;
        for (int room = 0; room <= doors; ++room) {
            scene.lights.push_back(lampAt({kRoomLength * static_cast<float>(room) + 2, 2.5f, 1}));
            if (room < doors) addDoor(scene, room);
        }
        return bake(scene, kCoarsely).report;
    };
    const BakeReport few = bakeRow(9), many = bakeRow(27);
    EXPECT_LT(raysOf(many, "layers"), 3.6 * raysOf(few, "layers"));
    EXPECT_LT(10 * many.layerTexels, 36 * few.layerTexels);
}

// The lamp shines through a square hole, 1 m away, at the far wall of the next room. Other lamps are shut in boxes.
float lightBeyondAHole(float side, float othersIntensity, LightMode mode) {
    Scene scene;
    addRoom(scene, {{-2, -1, -1}, {5, 1, 1}});
    const float edge = side / 2;
    Mesh wall = makeBox({-0.005f, -1, -1}, {0.005f, -edge, 1});
    append(wall, makeBox({-0.005f, edge, -1}, {0.005f, 1, 1}));
    append(wall, makeBox({-0.005f, -edge, -1}, {0.005f, edge, -edge}));
    append(wall, makeBox({-0.005f, -edge, edge}, {0.005f, edge, 1}));
    addObject(scene, wall, lambert(glm::vec3(0.6f)));
    scene.lights = {lampAt({-1, 0, 0}, 36 * kPi)};
    addRoom(scene, {{4, 3, -0.5f}, {5, 4, 0.5f}});
    for (int i = 0; i < 10; ++i) scene.lights.push_back(lampAt({4.5f, 3.5f, 0}, othersIntensity));
    for (Light& light : scene.lights) light.mode = mode;
    scene.probeSettings.spacing = 2;
    scene.camera = {.position = {4, 0, 0}, .lookAt = {5, 0, 0}, .fov = 2};
    Stage stage(baked(scene, {.texelsPerMetre = 20, .samples = 1, .bounces = 0, .targets = {Target::Float}}),
                {.show = Show::Lighting, .size = {8, 8}});
    return meanOf(stage.draw()).g;
}

TEST(BigLevels, KeepTheBeamOfAStrongLampThroughAKeyhole) {
    for (const LightMode mode : {LightMode::Baked, LightMode::Switchable})
        EXPECT_NEAR(lightBeyondAHole(0.04f, 1, mode), 1, 0.03f);
}

TEST(BigLevels, KeepTheBeamOfAWeakLampThroughAHatch) {
    for (const LightMode mode : {LightMode::Baked, LightMode::Switchable})
        EXPECT_NEAR(lightBeyondAHole(0.15f, 1000, mode), 1, 0.03f);
}

TEST(BigLevels, LetASwitchBounceOnThroughArchways) {
    Scene scene = roomsInARow(4);
    scene.lights = {lampAt({3.5f, 2.5f, 1.6f})};
    scene.camera = {.position = {10, 1.8f, -0.8f}, .lookAt = {10, 0.8f, 2}, .fov = 70};
    const auto lightInThirdRoom = [&] {
        const BakeOptions options{.atlas = 96, .samples = 128, .targets = {Target::Float}};
        return meanOf(Stage(baked(scene, options), {.show = Show::Lighting, .size = {32, 32}}).draw()).g;
    };
    const float expected = lightInThirdRoom();
    scene.lights[0].mode = LightMode::Switchable;
    EXPECT_NEAR(lightInThirdRoom(), expected, 0.05f * expected);
}

TEST(BigLevels, PutASwitchInItsPlaceOnTheLightPlane) {
    Scene scene;
    for (const float x : {0.0f, 30.0f}) addRoom(scene, {{x, 0, x}, {x + 4, 3, x + 4}});
    scene.camera.position = {1, 1, 1};
    scene.lights = {lampAt({31, 2.5f, 32})};
    scene.probeSettings.type = ProbeType::Plane;
    scene.probeSettings.spacing = 0.5f;
    const BakeOptions options{.atlas = 48, .samples = 32, .targets = {Target::Float}};
    const HdrImage expected = baked(scene, options).baked->lightPlane->light;
    // With this many switches, each is tried only near itself.
    scene.lights.insert(scene.lights.end(), 9, lampAt({2, 2, 2}));
    for (Light& light : scene.lights) light.mode = LightMode::Switchable;
    const Scene level = baked(scene, options);
    HdrImage plane = level.baked->lightPlane->light;
    for (const LayerTile& tile : level.baked->layers.at(0).tiles) {
        if (tile.page == LayerTile::kLightPlane) addTile(tile, glm::vec3(10), plane);
    }
    EXPECT_LT(compare(plane, expected).error, 0.03);
}

}  // namespace
}  // namespace sconce::test
