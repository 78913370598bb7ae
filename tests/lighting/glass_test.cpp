#include <gtest/gtest.h>

#include "levels.hpp"
#include "sconce/shapes.hpp"
#include "support/draw.hpp"
#include "support/near.hpp"

namespace sconce::test {
namespace {

TEST(BakedGlass, TintsOnceFromEitherSideWhetherItIsDoubleSidedOrNot) {
    const glm::vec3 amber(0.9f, 0.5f, 0.1f);
    for (const bool doubleSided : {false, true}) {
        Scene scene;
        addObject(scene, makeQuad({-1, 0, 1}, {2, 0, 0}, {0, 0, -2}),
                  {.color = amber, .transmission = 1, .doubleSided = doubleSided});
        scene.sky.color = glm::vec3(1);
        scene.reflections.automatic = false;  // A cubemap from one side would show the other through the pane.
        Stage stage(baked(scene, {.atlas = 16, .samples = 16, .targets = {Target::Float}}));
        for (const float height : {1.0f, -1.0f}) {
            stage.view.camera = {.position = {0, height, 0}, .lookAt = {0, 0, 0}};
            EXPECT_TRUE(near(glm::vec3(middleOf(stage.draw())), 0.96f * amber + 0.04f, 0.01f)) << doubleSided << height;
        }
    }
}

}  // namespace
}  // namespace sconce::test
