#pragma once

#include "sconce/input.hpp"
#include "sconce/scene.hpp"

namespace sconce {

/// Mouse look and WASD. E and Q rise and sink, the arrows turn, Shift hurries and the wheel sets the speed.
class FlyCamera {
public:
    /// `speed` is in metres a second.
    FlyCamera(const Camera& start, float speed);

    void update(const Input& input);

    /// Exactly the starting camera, until it is first moved.
    const Camera& camera() const { return camera_; }

private:
    Camera camera_;
    glm::dvec3 position_;  // Short steps would be lost in a float, far from the origin.
    float speed_;
    float yaw_ = 0;
    float pitch_ = 0;
};

/// A speed that crosses a level of this size in several seconds.
float flyingSpeedFor(const Bounds& level);

}  // namespace sconce
