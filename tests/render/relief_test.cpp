#include "baked_scenes.hpp"

namespace sconce::test {
namespace {

TEST(Relief, BumpsInLowScatteredLightShowButAreNoBlackPits) {
    const BytePixel low = normalTexel({0.96f, 0.28f, 0});
    constexpr std::uint8_t kHalfFocused = 128;  // As under a table, or at the edge of a sun's shadow.
    Scene scene = bakedFloor({.light = halfTexels(1, {glm::vec3(1)}),
                              .direction = {.width = 1, .height = 1, .mips = {{low.r, low.g, low.b, kHalfFocused}}}});
    const auto lightOn = [&](const glm::vec3& tilt) {
        scene.materials[0].map(MapSlot::Normal) = addMap(scene, normalTexel(tilt));
        return middleColor(scene).g;
    };
    const float away = lightOn({-0.6f, 0, 0.8f}), towards = lightOn({0.6f, 0, 0.8f});
    EXPECT_GT(away, 0.5f);
    EXPECT_LT(away, 0.7f);
    EXPECT_NEAR((away + towards) / 2, 1, 0.05f) << "bumps make no light";
}

}  // namespace
}  // namespace sconce::test
