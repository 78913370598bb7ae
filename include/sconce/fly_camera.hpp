#pragma once

#include "sconce/input.hpp"
#include "sconce/walker.hpp"

namespace sconce {

/// Mouse look and WASD. E and Q rise and sink, the arrows turn, Shift hurries and the wheel sets the speed.
/// On a gamepad the sticks move and turn, and the triggers rise and sink.
class FlyCamera {
public:
    /// `speed` is in metres a second.
    FlyCamera(const Camera& start, float speed);

    /// Flies freely.
    void update(const Input& input);

    /// The same, but F lands on whatever lies below and walks, or takes off again, and Space jumps.
    /// Over a terrain it stays above the ground and the water, and flies at a speed that suits its altitude.
    void update(const Input& input, const World& world);

    /// Exactly the starting camera, until it is first moved.
    const Camera& camera() const { return camera_; }
    bool walking() const { return walker_.has_value(); }

private:
    bool steer(const Input& input, float speed);
    std::optional<Walker> land(const World& world);
    void walk(const Input& input, const World& world);
    void place();

    Camera camera_;
    glm::dvec3 position_;  // Short steps would be lost in a float, far from the origin.
    float speed_;
    float throttle_ = 1;
    float yaw_ = 0;
    float pitch_ = 0;
    std::optional<Walker> walker_;
};

/// A speed that crosses a level of this size in several seconds.
float flyingSpeedFor(const Bounds& level);

}  // namespace sconce
