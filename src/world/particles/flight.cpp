#include "world/particles/flight.hpp"

#include <cmath>

namespace sconce::world {

// The acceleration never changes sign, so Newton's method closes in from one side, given a start on the way down.
std::optional<float> timeToLand(float height, float velocity, float gravity, const Drag& drag, float limit) {
    float time = 0;
    if (gravity < 0) {
        time = (velocity + std::sqrt(velocity * velocity - 2 * gravity * height)) / -gravity;  // As if without drag.
        time = std::min(time, limit);
    }
    constexpr int kMostSteps = 16;
    constexpr float kCloseEnough = 1e-3f;  // Seconds. The error after a step is about the square of that step.
    for (int step = 0; step < kMostSteps; ++step) {
        const Travel travel = drag.after(time);
        const float speed = -drag.velocityAfter(travel, velocity, gravity);
        if (!(speed > 0)) return std::nullopt;
        const float change = (height + velocity * travel.perVelocity + gravity * travel.perGravity) / speed;
        if (time >= limit && change > 0) return std::nullopt;
        time = std::clamp(time + change, 0.0f, limit);
        if (std::abs(change) < kCloseEnough) break;
    }
    return time;
}

}  // namespace sconce::world
