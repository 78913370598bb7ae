#include "baked.hpp"
#include "core/math.hpp"
#include "scene/probe_light.hpp"

namespace sconce::test {
namespace {

constexpr glm::vec3 kAmber(1, 0.5f, 0.1f);
constexpr float kPassedHeadOn = 0.96f;
constexpr float kPassedOfAGlow = kPassedHeadOn * 20 / 21;  // Schlick's curve, averaged over a cosine lobe.

Material glassOf(const glm::vec3& color) {
    return {.shading = Shading::Pbr, .color = color, .roughness = 0, .transmission = 1};
}

// A black floor, so that nothing comes back from the pane, which is so wide that nothing gets round it.
Scene floorUnder(const Material& pane) {
    Scene scene;
    addObject(scene, makeFloor({-1, -1}, {1, 1}), matte(0));
    addObject(scene, makeFloor({-20, -20}, {20, 20}, 0.3f), pane).lightmapScale = 0.03f;
    return scene;
}

void expectColor(const glm::vec3& actual, const glm::vec3& expected, float share) {
    for (int channel = 0; channel < 3; ++channel) EXPECT_WITHIN(actual[channel], expected[channel], share) << channel;
}

glm::vec3 lightOnFloor(const Scene& scene) {
    return LightMeter(bake(scene, quickly(64))).color({0.1f, 0, 0.2f});
}

TEST(BakedGlass, TintsTheSunAndReflectsMoreOfItAtASlant) {
    for (const float cosine : {1.0f, 0.3f}) {
        Scene scene = floorUnder(glassOf(kAmber));
        scene.lights = {{.type = LightType::Directional,
                         .intensity = kPi,
                         .direction = {std::sqrt(1 - cosine * cosine), -cosine, 0}}};
        expectColor(lightOnFloor(scene), kAmber * cosine * kPassedHeadOn * (1 - std::pow(1 - cosine, 5.0f)), 0.005f);
    }
}

TEST(BakedGlass, PassesItsTransmissionLessItsMetal) {
    Material pane = glassOf(glm::vec3(1));
    pane.transmission = 0.5f;
    pane.metallic = 0.5f;
    Scene scene = floorUnder(pane);
    scene.lights = {{.type = LightType::Directional, .intensity = kPi}};
    expectColor(lightOnFloor(scene), glm::vec3(0.25f * kPassedHeadOn), 0.005f);
}

TEST(BakedGlass, TintsTheSky) {
    Scene scene = floorUnder(glassOf(kAmber));
    scene.sky.color = glm::vec3(1);
    expectColor(lightOnFloor(scene), kAmber * kPassedOfAGlow, 0.02f);
}

TEST(BakedGlass, TintsAnEmitter) {
    Scene scene = floorUnder(glassOf(kAmber));
    addObject(scene, insideOut(makeFloor({-20, -20}, {20, 20}, 0.6f)),
              {.color = glm::vec3(0), .emission = glm::vec3(1)})
        .lightmapScale = 0.03f;
    expectColor(lightOnFloor(scene), kAmber * kPassedOfAGlow, 0.02f);
}

TEST(BakedGlass, GlowsAsBrightlyAsAnyEmitter) {
    Scene scene;
    addObject(scene, makeFloor({-1, -1}, {1, 1}), matte(0));
    Material glowing = glassOf(glm::vec3(1));
    glowing.emission = glm::vec3(1);
    addObject(scene, insideOut(makeFloor({-0.1f, -0.1f}, {0.1f, 0.1f}, 2)), glowing);
    expectColor(lightOnFloor(scene), glm::vec3(0.04f * 4 / kPi / square(4.05f)), 0.02f);
}

// The light of a white ceiling comes down through the pane to a grey floor, and from there to the walls below it.
TEST(BakedGlass, TintsBouncedLightAndItsLaterBounces) {
    const auto lightWith = [](const glm::vec3& color) {
        Scene scene;
        addObject(scene, insideOut(makeBox({-2, 0, -2}, {2, 2, 2})), matte(0.5f));
        addObject(scene, makeFloor({-2, -2}, {2, 2}, 1), glassOf(color));
        scene.lights = {{.type = LightType::Spot, .position = {0, 1.2f, 0}, .direction = kUp, .outerCone = 60}};
        const BakedLevel level =
            bake(scene, {.atlas = 48, .samples = 2048, .denoiser = Denoiser::Off, .targets = {Target::Float}});
        const LightMeter meter(level);
        glm::vec3 floor(0);
        for (int x = -3; x <= 3; ++x) {
            for (int z = -3; z <= 3; ++z) floor += meter.color(0.5f * glm::vec3(x, 0, z)) / 49.0f;
        }
        return std::pair(floor, meter.color({-2, 0.5f, 0}, {1, 0, 0}));
    };
    const auto [clearFloor, clearWall] = lightWith(glm::vec3(1));
    const auto [floor, wall] = lightWith({1, 1, 0});
    EXPECT_GT(clearFloor.b, 0.005f);
    EXPECT_WITHIN(floor.r, clearFloor.r, 0.01f);
    EXPECT_LT(floor.b + wall.b, 0.01f * (clearFloor.b + clearWall.b));
}

TEST(BakedGlass, TintsTheProbesBehindIt) {
    Scene scene = floorUnder(glassOf(kAmber));
    scene.instances[1].worldFromObject[3].y = 1.5f;
    scene.sky.color = glm::vec3(1);
    scene.lights = {{.intensity = 100 * kPi, .position = {0, 11, 0}}};
    scene.probeSettings.spacing = 2;
    const ProbeGrid grid = *bake(scene, quickly(64)).common.probeGrid;
    int checked = 0;
    for (const Probe& probe : grid.probes) {
        const glm::vec3 place = positionOf(grid, probe);
        if (place.y < 0 || place.y > 1.5f || glm::length(place) > 3) continue;
        const glm::vec3 toLamp = scene.lights[0].position - place;
        const float lamp = 100 * glm::normalize(toLamp).y / lengthSquared(toLamp) * kPassedHeadOn;
        // The harmonics take in a little of the white sky at the horizon.
        EXPECT_LT(glm::distance(lightOn(probe.light, kUp) / (lamp + kPassedOfAGlow), kAmber), 0.04f);
        ++checked;
    }
    EXPECT_GT(checked, 0);
}

TEST(BakedGlass, ABlendedPaneGivesItsHueToWhatItLetsThrough) {
    Scene scene = floorUnder({.color = 0.5f * kAmber, .alphaMode = AlphaMode::Blend, .opacity = 0.6f});
    scene.lights = {{.type = LightType::Directional, .intensity = kPi}};
    const glm::vec3 light = lightOnFloor(scene);
    for (int channel = 0; channel < 3; ++channel) EXPECT_NEAR(light[channel], 0.4f * kAmber[channel], 0.01f);
}

}  // namespace
}  // namespace sconce::test
