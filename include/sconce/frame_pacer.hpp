#pragma once

#include <optional>
#include <vector>

#include "sconce/renderer.hpp"

namespace sconce {

struct PacerOptions {
    float framesPerSecond = 60;  ///< To hold while the picture moves.
    /// The range of `View::scale`. If they are equal, the scale is fixed.
    float leastScale = 0.5f;
    float mostScale = 1;
};

/// Says when to draw, and at what scale. A moving picture gets the largest scale that holds the frame rate, one at rest
/// gets the full scale, and a still one is not drawn again. It has no clock, and calls no OpenGL.
class FramePacer {
public:
    /// Throws `Error` unless the rate is above 0, and 0 < least <= most <= 1.
    explicit FramePacer(const PacerOptions& options = {});

    /// Call it once in each turn of the loop, with `Renderer::pendingChange` and the real time since the last call.
    /// Returns the `View::scale` to draw at, or nothing if the display already shows the right picture.
    std::optional<float> next(Change change, float seconds);

    /// What a moving picture gets now.
    float scale() const { return scaleAt(step_); }

private:
    struct Trial {
        int step = 0;
        float frameSeconds = 0;
    };

    float scaleAt(int step) const;
    void addFrame(float seconds);
    void judge(float frameSeconds, float runSeconds);
    void lower(float frameSeconds);
    void raise(float frameSeconds);
    void moveTo(int step);

    PacerOptions options_;
    int lastStep_;
    int step_ = 0;  // Down from the full scale.

    float stillFor_ = 0;
    float shownScale_ = 0;
    bool timing_ = false;
    int framesToSkip_ = 0;
    std::vector<float> run_;  // The times of the frames since the last judgement, in rising order.

    float goal_;                    // The time of a frame that counts as quick: the wanted one, or the best to be had.
    std::optional<Trial> descent_;  // Where the present series of steps down began.
    float heldFor_ = 0;             // Seconds of motion since the last step.
    bool raised_ = false;           // That step was up.
    float waitToRaise_;
    float slowFor_ = 0;
    float waitToLower_ = 0;
};

}  // namespace sconce
