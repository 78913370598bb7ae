#pragma once

#include "sconce/input.hpp"
#include "sconce/world.hpp"

namespace sconce {

/// Mouse look and WASD. E and Q rise and sink, the arrows turn, Shift hurries and the wheel sets the speed.
/// On a gamepad the sticks move and turn, and the triggers rise and sink.
class FlyCamera {
public:
    /// `speed` is in metres a second.
    FlyCamera(const Camera& start, float speed);

    /// Flies freely.
    void update(const Input& input);

    /// The same, unless the world has a terrain. Then it stays above the ground and the water, at a speed that suits
    /// its altitude. F changes between flying and walking, and Space jumps.
    void update(const Input& input, const World& world);

    /// Exactly the starting camera, until it is first moved.
    const Camera& camera() const { return camera_; }
    bool walking() const { return walking_; }

private:
    bool steer(const Input& input, float speed);
    void walk(const Input& input, const World& world);
    void place();

    Camera camera_;
    glm::dvec3 position_;  // Short steps would be lost in a float, far from the origin.
    float speed_;
    float throttle_ = 1;
    float yaw_ = 0;
    float pitch_ = 0;
    bool walking_ = false;
    float jumpHeight_ = 0;
    float jumpSpeed_ = 0;
};

/// A speed that crosses a level of this size in several seconds.
float flyingSpeedFor(const Bounds& level);

}  // namespace sconce
