#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sconce/hud.hpp"
#include "sconce/input.hpp"

namespace sconce {

/// Lets fingers play a game that was written for keys, a mouse and a gamepad. A thumb on the left half is the left
/// stick, a drag on the right half looks, and buttons at the bottom right are keys.
class TouchControls {
public:
    struct Button {
        Key key = Key::Space;
        std::string label;
    };

    /// The first is nearest to the thumb.
    explicit TouchControls(std::vector<Button> buttons);

    /// The input with what its touches mean added. `size` is the view's.
    Input apply(Input input, const glm::ivec2& size);
    /// Draws nothing until a finger has been used, or once a key has been since.
    void draw(Hud& hud, const glm::ivec2& size, const std::shared_ptr<const Font>& font = {}) const;
    bool inUse() const { return inUse_; }

private:
    std::vector<Button> buttons_;
    std::shared_ptr<const ByteImage> disc_;
    std::optional<Touch> thumb_;
    std::bitset<kKeyCount> held_;
    bool inUse_ = false;
};

}  // namespace sconce
