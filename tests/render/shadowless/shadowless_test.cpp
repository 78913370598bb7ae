#include "render/scenes.hpp"

namespace sconce::test {
namespace {

RUN_ON_BOTH_APIS(Shadowless);

TEST_P(Shadowless, IsInNoShadowMap) {
    const Light spot{.type = LightType::Spot, .intensity = 100 * kPi, .position = {0, 10, 0}, .innerCone = 30};
    for (const Light& light : {sunFrom({0, 1, 0}), spot}) {
        for (const Material& roof : {Material(), Material{.color = {1, 0, 0}, .transmission = 1}}) {
            Scene scene = floorScene();
            addObject(scene, makeQuad({-2, 2, 2}, {4, 0, 0}, {0, 0, -4}), roof).castsShadow = false;
            scene.lights = {light};
            EXPECT_TRUE(within(middleColor(scene, shot()), glm::vec3(1)));
        }
    }
}

}  // namespace
}  // namespace sconce::test
