#pragma once

#include <string_view>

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

    /// The same, but F lands on the floor below, or else the nearest, and walks until F takes off again. Space jumps.
    /// Walking stops at the level's edge, and a jump over that ends where it began.
    /// Over a terrain it stays above the ground and the water, and flies at a speed that suits its altitude.
    void update(const Input& input, const World& world);

    /// Walks from the floor below `eye`, or else the nearest, facing as it does now. Returns whether there is a floor.
    bool standAt(const glm::vec3& eye, const World& world);

    /// Exactly the starting camera, until it is first moved.
    const Camera& camera() const { return camera_; }
    bool walking() const { return walker_.has_value(); }
    /// A sentence for the user, if the last update found no floor to land on or undid a fall. Otherwise empty.
    std::string_view notice() const { return notice_; }

private:
    bool steer(const Input& input, float speed);
    void land(const World& world);
    void walk(const Input& input, const World& world);
    void stride(const World& world, const glm::vec3& velocity, float seconds);
    void catchFall(const World& world);
    void place();

    Camera camera_;
    glm::dvec3 position_;  // Short steps would be lost in a float, far from the origin.
    float speed_;
    float throttle_ = 1;
    float yaw_ = 0;
    float pitch_ = 0;
    std::optional<Walker> walker_;
    glm::vec3 foothold_{0};  // Where the walker last stood.
    float bottom_ = 0;       // The level's lowest point.
    std::string_view notice_;
};

/// A speed that crosses a level of this size in several seconds.
float flyingSpeedFor(const Bounds& level);

}  // namespace sconce
