#include "sconce/touch_controls.hpp"

#include "support/near.hpp"

namespace sconce::test {
namespace {

TEST(TouchControl, FingersWalkLookAndPressTheButtonsThatAreDrawn) {
    for (const glm::ivec2& size : {glm::ivec2(800, 400), glm::ivec2(400, 800)}) {
        TouchControls controls({{Key::Space, ""}, {Key::E, ""}, {Key::F, ""}});
        Hud hud;
        controls.draw(hud, size);
        EXPECT_TRUE(hud.quads().empty());

        const Touch thumb{.start = {0.2f, 0.5f}, .place = {0.2f, 0}};
        const Touch drag{.id = 1, .start = {0.7f, 0.1f}, .place = {0.3f, 0.1f}, .motion = {-4, 0}};
        const Input moving = controls.apply({.touches = {thumb, drag}}, size);
        EXPECT_TRUE(near(moving.leftStick, {0, -1}));
        EXPECT_TRUE(moving.look.x < 0 && moving.look.y == 0 && moving.held.none());
        EXPECT_EQ(controls.apply({}, size).leftStick, glm::vec2(0));

        controls.draw(hud, size);
        ASSERT_EQ(hud.quads().size(), 3U);
        const Hud::Quad* button = hud.quads().data();
        for (const Key key : {Key::Space, Key::E, Key::F}) {
            const glm::vec2 middle = (button->place.corner + button->place.size / 2.0f) / glm::vec2(size);
            ++button;
            const Input tap = controls.apply({.touches = {{.start = middle, .place = middle, .began = true}}}, size);
            EXPECT_TRUE(tap.pressed(key) && tap.down(key) && tap.held.count() == 1);
            const Input held = controls.apply({.touches = {{.start = middle, .place = {0, 0}}}}, size);
            EXPECT_TRUE(!held.pressed(key) && held.down(key) && held.leftStick == glm::vec2(0));
        }
        controls.apply({.wentDown = 1}, size);
        EXPECT_FALSE(controls.inUse());
    }
}

}  // namespace
}  // namespace sconce::test
