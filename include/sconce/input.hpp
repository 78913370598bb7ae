#pragma once

#include <bitset>
#include <cstddef>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

namespace sconce {

/// Keys are named by their place on a US keyboard, so that WASD keeps its shape on any layout.
// clang-format off
enum class Key {
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0,
    Enter, Escape, Backspace, Tab, Space, Right, Left, Down, Up, Shift, Control, MouseLeft, MouseRight,
};
// clang-format on
inline constexpr std::size_t kKeyCount = static_cast<std::size_t>(Key::MouseRight) + 1;

/// A finger on the screen. Places are as `Input::cursor` is.
struct Touch {
    int id = 0;  ///< The same until it is lifted.
    glm::vec2 start{0};
    glm::vec2 place{0};
    glm::vec2 motion{0};  ///< During this frame, in points.
    bool began = false;
    bool ended = false;  ///< This is its last frame.
};

/// What the player did during one frame.
struct Input {
    float seconds = 0;                ///< The length of the frame.
    std::bitset<kKeyCount> held;      ///< By `Key`. A tap within one frame counts.
    std::bitset<kKeyCount> wentDown;  ///< By `Key`.
    glm::vec2 cursor{0.5f};           ///< From (0, 0) at the window's top left to (1, 1).
    glm::vec2 look{0};                ///< How far a captured or dragged mouse moved, right and down, in points.
    float wheel = 0;                  ///< Notches away from the player.
    // A gamepad's sticks, from -1 to 1, right and down. Its buttons count as keys: A as Space, B as
    // Backspace, X as E, Y as F, Start as Enter, the left shoulder as Tab, the right one as Shift, and the pad as the
    // arrows.
    glm::vec2 leftStick{0};
    glm::vec2 rightStick{0};
    float triggers = 0;       ///< The right one less the left one.
    std::string droppedFile;  ///< The path of a file or folder that was dragged onto the window, if any.
    std::vector<Touch> touches;

    bool down(Key key) const { return held[static_cast<std::size_t>(key)]; }
    bool pressed(Key key) const { return wentDown[static_cast<std::size_t>(key)]; }
};

}  // namespace sconce
