#pragma once

#include <sconce/frame_pacer.hpp>
#include <sconce/renderer.hpp>

#include "headset.hpp"
#include "switchboard.hpp"
#include "visitor.hpp"

namespace sconce::web {

/// What a headset gives for one frame, in the space of its own room.
struct HeadsetFrame {
    struct Pointer {
        glm::mat4 roomFromPointer{1};
        bool selects = false;  ///< Its trigger has just been let go.
    };

    float seconds = 0;
    glm::mat4 roomFromHead{1};
    float turn = 0;  ///< In degrees, to the right.
    std::vector<Pointer> pointers;
    glm::ivec2 size{0};     ///< Of each eye's picture.
    std::vector<Eye> eyes;  ///< Their matrices lead from the room.
};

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
    /// The first of these puts the headset where the visitor is. Each leaves the visitor where its head is.
    void drawInHeadset(HeadsetFrame frame);
    void leaveHeadset() { headset_.reset(); }
    void forgetContext() { renderer_.forgetContext(); }

private:
    View view() const { return {.camera = visitor_.shown(), .size = size_}; }
    float settle(float seconds);

    World world_;
    Renderer renderer_;
    Visitor visitor_{world_};
    Switchboard switchboard_{world_};
    std::optional<Headset> headset_;
    float fullScale_;
    FramePacer pacer_;
    glm::ivec2 size_{1};
    int framesToSettle_ = 0;
    bool isBlurred_ = false;  // The last frame had a lowered scale.
    bool paused_ = false;
};

}  // namespace sconce::web
