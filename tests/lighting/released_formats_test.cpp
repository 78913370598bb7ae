// The release that introduced version 1 baked tests/data/baked-v1 from tests/data/scene-v1, and drew both into
// tests/data/pictures-v1. The same goes for version 2, whose levels are of hut.json and crates.json in
// tests/data/source. None of them is ever made again.

#include <algorithm>

#include "levels.hpp"
#include "sconce/baked_light.hpp"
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
        EXPECT_TRUE(level.baked->probeGrid || level.baked->lightPlane);
        EXPECT_FALSE(level.baked->layers.empty() || level.baked->cubemaps.empty());
    }
}

// In 8-bit codes, on average.
float distanceFromPicture(Stage& stage, const std::string& name) {
    const ByteImage released = loadImage("tests/data/pictures-" + name + ".png");
    stage.view.size = {released.width, released.height};
    const ByteImage drawn = stage.renderer.capture(stage.view);
    float sum = 0;
    for (std::size_t i = 0; i < drawn.pixels.size(); ++i)
        sum += glm::dot(glm::abs(glm::vec3(drawn.pixels[i]) - glm::vec3(released.pixels[i])), glm::vec3(1.0f / 3));
    return sum / static_cast<float>(drawn.pixels.size());
}

TEST(FormatOne, ScenesKeepTheirLook) {
    for (const std::string name : {"rooms", "every-key"}) {
        Stage stage(importScene("tests/data/scene-v1/" + name + ".json"));
        EXPECT_LT(distanceFromPicture(stage, "v1/scene-" + name), 1.5f) << name;
    }
}

TEST(FormatOne, BakedLevelsKeepTheirLook) {
    for (const std::string name : {"rooms", "every-key"}) {
        Stage stage(loadLevel("tests/data/baked-v1/" + name));
        EXPECT_LT(distanceFromPicture(stage, "v1/baked-" + name), 1.5f) << name;
    }
    Stage stage(loadLevel("tests/data/baked-v1/rooms"));
    stage.world.set("gate", 0.5f);
    stage.world.set("lamp", 0.25f);
    EXPECT_LT(distanceFromPicture(stage, "v1/baked-rooms-switched"), 1.5f);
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

TEST(FormatTwo, OpensWholeAndKeepsItsLookOnEitherTarget) {
    for (const TextureSupport& support : {TextureSupport(), TextureSupport{false, false, false, true}}) {
        Stage stage(loadLevel("tests/data/baked-v2/hut",
                              {.support = support, .warn = [](const std::string& line) { ADD_FAILURE() << line; }}));
        const std::vector<LightLayer>& layers = stage.world.scene().baked->layers;
        EXPECT_TRUE(
            std::any_of(layers.begin(), layers.end(), [](const LightLayer& layer) { return layer.relay >= 0; }));
        stage.world.set("inner", 0.6f);
        stage.world.set("outer", 1);
        EXPECT_LT(distanceFromPicture(stage, "v2/baked-hut"), 1.5f);
    }
}

TEST(FormatTwo, PlacementsShareTheirMeshAndKeepTheirLook) {
    const Scene source = importScene("tests/data/source/crates.json");
    Stage stage(loadLevel("tests/data/baked-v2/crates"));
    const Scene& level = stage.world.scene();
    EXPECT_LT(level.meshes.size(), level.instances.size() / 4);
    for (const Instance& placed : source.instances) {
        const auto isSame = [&](const Instance& one) { return one.name == placed.name && one.kind == placed.kind; };
        EXPECT_TRUE(std::any_of(level.instances.begin(), level.instances.end(), isSame)) << placed.name;
    }
    EXPECT_LT(distanceFromPicture(stage, "v2/baked-crates"), 1.5f);
}

}  // namespace
}  // namespace sconce::test
