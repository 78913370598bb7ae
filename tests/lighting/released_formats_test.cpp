// tests/data/baked-v1 was baked from tests/data/source by the release that introduced version 1. It is never rebaked.

#include "levels.hpp"
#include "sconce/import.hpp"
#include "support/draw.hpp"

namespace sconce::test {
namespace {

TEST(FormatOne, OpensWhole) {
    for (const std::string name : {"rooms", "every-key"}) {
        const Scene source = importScene("tests/data/source/" + name + ".json");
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

TEST(FormatOne, ShowsTheLightOfAFreshBakeOnEveryTarget) {
    const auto lightsOf = [](Scene level) {
        Stage stage(std::move(level), {.show = Show::Lighting, .size = {64, 48}});
        const float lamp = meanOf(stage.draw()).r;
        stage.world.set("lamp", 0);
        stage.world.set("gate", 1);
        return glm::vec2(lamp, meanOf(stage.draw()).r);
    };
    const glm::vec2 fresh = lightsOf(baked(importScene("tests/data/source/rooms.json"), {.atlas = 32}));
    for (const TextureSupport& support :
         {TextureSupport(), TextureSupport{false, false, false, true}, TextureSupport{false, false, false, false}}) {
        const glm::vec2 stored = lightsOf(loadLevel("tests/data/baked-v1/rooms", {.support = support}));
        EXPECT_NEAR(stored.x, fresh.x, 0.08f * fresh.x);
        EXPECT_NEAR(stored.y, fresh.y, 0.08f * fresh.y);
    }
}

}  // namespace
}  // namespace sconce::test
