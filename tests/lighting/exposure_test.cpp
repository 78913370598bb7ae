#include "levels.hpp"
#include "sconce/shapes.hpp"
#include "support/draw.hpp"

namespace sconce::test {
namespace {

float meanCodeOf(Stage& stage) {
    const ByteImage picture = stage.renderer.capture(stage.view);
    float sum = 0;
    for (const BytePixel& pixel : picture.pixels) sum += static_cast<float>(pixel.g);
    return sum / static_cast<float>(picture.pixels.size());
}

// A room whose lamp has a switch, with a screen that gives a hundredth of its light, and a night light that stays on.
Scene nightRoom(float unit, ProbeType probes) {
    Scene scene = roomsInARow(1);
    scene.probeSettings.type = probes;
    scene.ambient = glm::vec3(1e-5f * unit);
    addObject(scene, makeQuad({3.99f, 1.5f, -0.3f}, {0, 0, 0.6f}, {0, 0.4f, 0}), {.emission = glm::vec3(1.5f * unit)});
    scene.lights = {{.name = "lamp", .mode = LightMode::Switchable, .intensity = 10 * unit, .position = {2, 2.5f, 0}},
                    lampAt({1, 0.5f, 1}, 0.05f * unit)};
    return baked(scene, {.quality = Quality::Draft, .atlas = 48});
}

TEST(BakedExposure, ANightRoomWithItsLampOffStaysDarkInAnyUnit) {
    for (const auto& [unit, probes] : {std::pair(0.1f, ProbeType::Grid),
                                       {683.0f, ProbeType::Grid},
                                       {1.0f, ProbeType::Plane},
                                       {1.0f, ProbeType::None}}) {
        Stage stage(nightRoom(unit, probes));
        const float on = meanCodeOf(stage);
        EXPECT_GT(on, 120);
        stage.world.set("lamp", 0);
        const float off = meanCodeOf(stage);
        EXPECT_TRUE(off > 5 && off < 0.3f * on) << off << " of " << on << ", in units of " << unit;
    }
}

TEST(BakedExposure, ARoomWithNoLampStaysDarkBesideOneThatIsLit) {
    Scene scene;
    addRoom(scene, {{0, 0, -2}, {4, 3, 2}}, {.color = glm::vec3(0.6f), .emission = glm::vec3(5e-4f)});
    addRoom(scene, {{4.2f, 0, -2}, {8, 3, 2}});
    scene.lights = {lampAt({6, 2.5f, 0})};
    scene.camera = {.position = {1, 1.5f, 0}, .lookAt = {4, 1, 0}};
    Stage stage(baked(scene, {.quality = Quality::Draft, .atlas = 48}));
    // The walls give 0.00125, and white is a sixteenth of the lamp's light at the level's middle: 10 / pi / 5 / 16.
    EXPECT_NEAR(meanCodeOf(stage), 50, 3);
}

}  // namespace
}  // namespace sconce::test
