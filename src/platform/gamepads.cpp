#include "platform/gamepads.hpp"

#include <algorithm>

#include <glm/geometric.hpp>

namespace sconce {
namespace {

// A stick at rest is seldom quite in the middle.
glm::vec2 beyondDeadZone(const glm::vec2& tilt) {
    constexpr float kDeadZone = 0.2f;
    const float length = glm::length(tilt);
    return length > kDeadZone ? tilt / length * std::min((length - kDeadZone) / (1 - kDeadZone), 1.0f) : glm::vec2(0);
}

}  // namespace

Gamepads::Gamepads() : started_(SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0) {}

Gamepads::~Gamepads() {
    pads_.clear();
    if (started_) SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
}

void Gamepads::open(int device) {
    std::erase_if(pads_, [](const auto& pad) { return !SDL_GameControllerGetAttached(pad.get()); });
    if (SDL_GameController* pad = SDL_GameControllerOpen(device)) pads_.emplace_back(pad, SDL_GameControllerClose);
}

void Gamepads::readAxes(Input& input) const {
    for (const auto& pad : pads_) {
        const auto axis = [&](SDL_GameControllerAxis which) {
            return static_cast<float>(SDL_GameControllerGetAxis(pad.get(), which)) / SDL_JOYSTICK_AXIS_MAX;
        };
        input.leftStick += beyondDeadZone({axis(SDL_CONTROLLER_AXIS_LEFTX), axis(SDL_CONTROLLER_AXIS_LEFTY)});
        input.rightStick += beyondDeadZone({axis(SDL_CONTROLLER_AXIS_RIGHTX), axis(SDL_CONTROLLER_AXIS_RIGHTY)});
        input.triggers +=
            beyondDeadZone({axis(SDL_CONTROLLER_AXIS_TRIGGERRIGHT) - axis(SDL_CONTROLLER_AXIS_TRIGGERLEFT), 0}).x;
    }
}

std::optional<Key> keyOfPadButton(int button) {
    if (button == SDL_CONTROLLER_BUTTON_A) return Key::Space;
    if (button == SDL_CONTROLLER_BUTTON_Y) return Key::F;
    if (button == SDL_CONTROLLER_BUTTON_LEFTSTICK || button == SDL_CONTROLLER_BUTTON_RIGHTSHOULDER) return Key::Shift;
    return std::nullopt;
}

}  // namespace sconce
