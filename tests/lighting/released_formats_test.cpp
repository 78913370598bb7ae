// The release that introduced version 1 baked tests/data/baked-v1 from tests/data/scene-v1, and drew both into
// tests/data/pictures-v1. None of them is ever made again.

#include "levels.hpp"
#include "sconce/image_file.hpp"
#include "sconce/import.hpp"
#include "support/draw.hpp"

namespace sconce::test {
namespace {

TEST(FormatOne, OpensWhole) {
    for (const std::string name : {"rooms", "every-key"}) {
        const Scene source = importScene("tests/data/scene-v1/" + name + ".json");
        const Scene level =
            loadLevel("tests/data/baked-v1/" + name, {.warn = [](const std::string& line) { ADD_FAILURE() << line; }});
        const auto countsOf = [](const Scene& scene) {
            return std::tuple(scene.lights.size(), scene.actors.size(), scene.prefabs.size(), scene.emitters.size(),
                              scene.spawnPoints.size(), scene.terrain.has_value(), scene.water.has_value());
        };
        EXPECT_EQ(countsOf(level), countsOf(source)) << name;
        EXPECT_TRUE(level.probeGrid || level.lightPlane);
        EXPECT_FALSE(level.lightLayers.empty() || level.reflections.cubemaps.empty());
    }
}

// In 8-bit codes, on average.
float distanceFromPicture(Stage& stage, const std::string& name) {
    const ByteImage released = loadImage("tests/data/pictures-v1/" + name + ".png");
    stage.view.size = {released.width, released.height};
    const ByteImage drawn = stage.renderer.capture(stage.view);
    float sum = 0;
    for (std::size_t i = 0; i < drawn.pixels.size(); ++i)
        sum += glm::dot(glm::abs(glm::vec3(drawn.pixels[i]) - glm::vec3(released.pixels[i])), glm::vec3(1.0f / 3));
    return sum / static_cast<float>(drawn.pixels.size());
}

constexpr Shot kOnAGpu{.options = {.msaa = 4, .anisotropy = 8}};

TEST(FormatOne, ScenesKeepTheirLook) {
    for (const std::string name : {"rooms", "every-key"}) {
        Stage stage(importScene("tests/data/scene-v1/" + name + ".json"), kOnAGpu);
        EXPECT_LT(distanceFromPicture(stage, "scene-" + name), 1.5f) << name;
    }
}

TEST(FormatOne, BakedLevelsKeepTheirLook) {
    for (const std::string name : {"rooms", "every-key"}) {
        Stage stage(loadLevel("tests/data/baked-v1/" + name), kOnAGpu);
        EXPECT_LT(distanceFromPicture(stage, "baked-" + name), 1.5f) << name;
    }
    Stage stage(loadLevel("tests/data/baked-v1/rooms"), kOnAGpu);
    stage.world.set("gate", 0.5f);
    stage.world.set("lamp", 0.25f);
    EXPECT_LT(distanceFromPicture(stage, "baked-rooms-switched"), 1.5f);
}

TEST(FormatOne, ShowsTheLightOfAFreshBakeOnEveryTarget) {
    const auto lightsOf = [](Scene level) {
        Stage stage(std::move(level), {.show = Show::Lighting, .size = {64, 48}});
        const float lamp = meanOf(stage.draw()).r;
        stage.world.set("lamp", 0);
        stage.world.set("gate", 1);
        return glm::vec2(lamp, meanOf(stage.draw()).r);
    };
    const glm::vec2 fresh = lightsOf(baked(importScene("tests/data/scene-v1/rooms.json"), {.atlas = 32}));
    for (const TextureSupport& support :
         {TextureSupport(), TextureSupport{false, false, false, true}, TextureSupport{false, false, false, false}}) {
        const glm::vec2 stored = lightsOf(loadLevel("tests/data/baked-v1/rooms", {.support = support}));
        EXPECT_NEAR(stored.x, fresh.x, 0.08f * fresh.x);
        EXPECT_NEAR(stored.y, fresh.y, 0.08f * fresh.y);
    }
}

}  // namespace
}  // namespace sconce::test
