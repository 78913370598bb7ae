#include "baked_scenes.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(Waters);

TEST_P(Waters, ShowAnObjectByItsOwnDepthOverAnyBed) {
    Scene scene = floorScene({.shading = Shading::Unlit});
    scene.camera.position.y = 4;
    scene.water = Water{.level = 1, .color = glm::vec3(0), .ripples = 0};
    scene.water->clarity = 2;
    EXPECT_TRUE(within(middleColor(scene, shot()), glm::vec3(0.98f * std::exp(-0.5f))));
}

}  // namespace
}  // namespace sconce::test
