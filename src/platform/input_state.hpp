#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

#include <glm/geometric.hpp>

#include "sconce/input.hpp"

namespace sconce::platform {

enum class PadButton { A, B, X, Y, LeftShoulder, RightShoulder, LeftStick, Start, Up, Down, Left, Right };

inline Key keyOf(PadButton button) {
    constexpr Key kKeys[]{Key::Space, Key::Backspace, Key::E,  Key::F,    Key::Tab,  Key::Shift,
                          Key::Shift, Key::Enter,     Key::Up, Key::Down, Key::Left, Key::Right};
    return kKeys[static_cast<int>(button)];
}

/// Gathers a system's events, and gives them out a frame at a time.
class InputState {
public:
    Input coming;  ///< What has happened since the last frame.

    void setKey(std::optional<Key> key, bool down) {
        if (!key) return;
        const auto index = static_cast<std::size_t>(*key);
        if (down && !keysDown_[index]) coming.wentDown.set(index);
        keysDown_[index] = down;
    }

    /// As if it had not been pressed.
    void swallow(Key key) {
        setKey(key, false);
        coming.wentDown.reset(static_cast<std::size_t>(key));
    }

    void releaseAll() { keysDown_.reset(); }

    /// Each from -1 to 1.
    void addAxes(const glm::vec2& left, const glm::vec2& right, float triggers) {
        coming.leftStick += beyondDeadZone(left);
        coming.rightStick += beyondDeadZone(right);
        coming.triggers += beyondDeadZone({triggers, 0}).x;
    }

    /// `points` is the window's size.
    void setFinger(int id, const glm::vec2& place, const glm::vec2& points, bool isLifted) {
        auto touch = std::find_if(coming.touches.begin(), coming.touches.end(),
                                  [&](const Touch& other) { return other.id == id && !other.ended; });
        if (touch == coming.touches.end())
            touch = coming.touches.insert(touch, {.id = id, .start = place, .place = place, .began = true});
        touch->motion += (place - touch->place) * points;
        touch->place = place;
        touch->ended = isLifted;
    }

    Input takeFrame() {
        constexpr float kLongestFrame = 0.25f;  // A stall must not throw the player across the level.
        const auto now = std::chrono::steady_clock::now();
        const std::chrono::duration<float> elapsed = now - frameStart_.value_or(now);
        frameStart_ = now;

        Input input = coming;
        input.seconds = std::min(elapsed.count(), kLongestFrame);
        input.held = keysDown_ | input.wentDown;
        coming = {.cursor = input.cursor};
        for (const Touch& touch : input.touches) {
            if (!touch.ended) coming.touches.push_back({touch.id, touch.start, touch.place});
        }
        return input;
    }

private:
    // A stick at rest is seldom quite in the middle.
    static glm::vec2 beyondDeadZone(const glm::vec2& tilt) {
        constexpr float kDeadZone = 0.2f;
        const float length = glm::length(tilt);
        return length > kDeadZone ? tilt / length * std::min((length - kDeadZone) / (1 - kDeadZone), 1.0f)
                                  : glm::vec2(0);
    }

    std::bitset<kKeyCount> keysDown_;
    std::optional<std::chrono::steady_clock::time_point> frameStart_;
};

}  // namespace sconce::platform
