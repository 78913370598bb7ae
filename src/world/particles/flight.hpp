#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

// Motion under gravity and drag, in closed form, so that no step size enters into where a particle is.

namespace sconce::world {

/// After some time, a thing has moved by `velocity * perVelocity + gravity * perGravity`.
struct Travel {
    float perVelocity;
    float perGravity;
};

class Drag {
public:
    explicit Drag(float rate) : rate_(rate), settled_(kSettled / std::max(rate, 1e-9f)) {}

    /// With x = rate * t, these are t (1 - e^-x) / x and t^2 (x - 1 + e^-x) / x^2. Writing e^x as 1 + x + x^2 q(x)
    /// cancels the divisions by x, so that one formula without branches serves any drag, and none.
    Travel after(float seconds) const {
        const float t = std::min(seconds, settled_);
        const float x = rate_ * t;
        // The Taylor series of q. What it leaves out changes e^-x by 0.0001 at the most.
        const float x2 = x * x;
        const float low = (1.0f / 2 + x * (1.0f / 6)) + x2 * (1.0f / 24 + x * (1.0f / 120));
        const float high = (1.0f / 720 + x * (1.0f / 5040)) + x2 * (1.0f / 40320 + x * (1.0f / 362880));
        const float q = low + x2 * x2 * (high + x2 * x2 * (1.0f / 3628800));
        const float rise = 1 + x * q;
        const float share = t / (1 + x * rise);
        return {share * rise, share * (t * (rise - q) + (seconds - t) * rise)};
    }

    template <class Vector>
    Vector acceleration(const Vector& velocity, const Vector& gravity) const {
        return gravity - velocity * rate_;
    }

    template <class Vector>
    Vector velocityAfter(const Travel& travel, const Vector& velocity, const Vector& gravity) const {
        return velocity + acceleration(velocity, gravity) * travel.perVelocity;
    }

private:
    static constexpr float kSettled = 30;  // The x by which nothing is left of the first velocity.

    float rate_;
    float settled_;
};

/// How long a thing `height` above a floor takes to meet it, if that is within `limit` seconds. Up is positive.
/// The acceleration never changes sign, so Newton's method closes in from one side, given a start on the way down.
inline std::optional<float> timeToLand(float height, float velocity, float gravity, const Drag& drag, float limit) {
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
