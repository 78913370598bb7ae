// What a window makes of SDL's events. These run on a display of their own.

#include <SDL.h>
#include <gtest/gtest.h>

#include "sconce/window.hpp"

namespace sconce {
namespace {

void tap(SDL_Scancode code) {
    for (const Uint32 type : {SDL_KEYDOWN, SDL_KEYUP}) {
        SDL_Event event{.key = {.type = type, .keysym = {.scancode = code}}};
        SDL_PushEvent(&event);
    }
}

TEST(Window, EscapeClosesItUnlessTheGameWantsThatKey) {
    for (const bool closes : {true, false}) {
        Window window({.size = {64, 64}, .escapeCloses = closes});
        ASSERT_TRUE(window.nextFrame());
        tap(SDL_SCANCODE_ESCAPE);
        EXPECT_EQ(window.nextFrame(), !closes);
        EXPECT_TRUE(window.input().pressed(Key::Escape));
        window.close();
        EXPECT_FALSE(window.nextFrame());
    }
}

TEST(Window, ReadsAGamepadThatIsPluggedInWhilePlaying) {
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");  // Nothing gives the focus on a bare display.
    Window window({.size = {64, 64}});
    const int device = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                                 SDL_CONTROLLER_BUTTON_MAX, 0);
    SDL_Joystick* pad = SDL_JoystickOpen(device);
    ASSERT_NE(pad, nullptr) << SDL_GetError();
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERLEFT, SDL_JOYSTICK_AXIS_MIN);
    window.nextFrame();

    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, -SDL_JOYSTICK_AXIS_MAX);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_RIGHTX, SDL_JOYSTICK_AXIS_MAX / 10);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MAX);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_X, SDL_PRESSED);
    window.nextFrame();
    EXPECT_EQ(window.input().leftStick, glm::vec2(0, -1));
    EXPECT_EQ(window.input().rightStick, glm::vec2(0)) << "in the dead zone";
    EXPECT_EQ(window.input().triggers, 1);
    EXPECT_TRUE(window.input().pressed(Key::E));

    SDL_JoystickDetachVirtual(device);
    window.nextFrame();
    EXPECT_EQ(window.input().leftStick, glm::vec2(0));
    EXPECT_FALSE(window.input().down(Key::E));
}

}  // namespace
}  // namespace sconce
