#pragma once

#include <sconce/frame_pacer.hpp>
#include <sconce/renderer.hpp>

#include "switchboard.hpp"
#include "visitor.hpp"

namespace sconce::web {

/// A level to look around in. It knows nothing of the browser.
class Player {
public:
    /// Without a `scale`, the render scale follows the frame rate.
    Player(Scene scene, GlLoader loader, const RenderOptions& options, std::optional<float> scale);

    World& world() { return world_; }
    Visitor& visitor() { return visitor_; }
    Switchboard& switchboard() { return switchboard_; }

    /// Moves the visitor and the world by one frame's input. Enter works the door ahead.
    void update(const Input& input);
    /// Works the door, or goes to the floor, at a place in the view: from (0, 0) at the top left to (1, 1).
    /// Returns whether there is either.
    bool tap(const glm::vec2& place);
    /// While it is paused the visitor still moves, and doors open and shut at once.
    void pause();

    void resize(const glm::ivec2& size);
    /// Links and uploads all that the level can need, so that nothing hitches on first sight.
    void prepare();
    /// Whether there is a frame to draw, now or in a moment.
    bool isStale();
    /// Draws a frame if it would differ, `seconds` after the last call. Returns whether it did.
    bool draw(float seconds);
    void forgetContext() { renderer_.forgetContext(); }

private:
    View view() const { return {.camera = visitor_.shown(), .size = size_}; }
    float settle(float seconds);

    World world_;
    Renderer renderer_;
    Visitor visitor_{world_};
    Switchboard switchboard_{world_};
    float fullScale_;
    FramePacer pacer_;
    glm::ivec2 size_{1};
    int framesToSettle_ = 0;
    bool isBlurred_ = false;  // The last frame had a lowered scale.
    bool paused_ = false;
};

}  // namespace sconce::web
