#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <SDL.h>

#include "sconce/input.hpp"

namespace sconce {

/// The gamepads that are plugged in, which all steer together. Where SDL cannot look for any, there are none.
class Gamepads {
public:
    Gamepads();
    ~Gamepads();
    Gamepads(const Gamepads&) = delete;
    Gamepads& operator=(const Gamepads&) = delete;

    /// For each that SDL announces, which includes those that were there at the start.
    void open(int device);

    void readAxes(Input& input) const;

private:
    bool started_;
    std::vector<std::unique_ptr<SDL_GameController, decltype(&SDL_GameControllerClose)>> pads_;
};

/// A jumps, Y walks or flies, and the left stick's button or the right shoulder hurries.
std::optional<Key> keyOfPadButton(int button);

}  // namespace sconce
