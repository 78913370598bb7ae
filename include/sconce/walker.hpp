#pragma once

#include "sconce/world.hpp"

namespace sconce {

/// In metres, seconds and degrees.
struct WalkerOptions {
    float radius = 0.3f;
    float height = 1.8f;       ///< At least twice the radius.
    float stepHeight = 0.35f;  ///< The highest edge that it climbs, and the deepest that it steps down without falling.
    float steepestSlope = 50;  ///< It cannot climb a steeper one, and slides down it.
    float gravity = 9.81f;
    bool blockedByActors = true;   ///< Otherwise only the level and its doors are in its way.
    float characterRadius = 0.3f;  ///< To it, a skinned actor is an upright capsule of this radius, around its origin.
    ActorId self;                  ///< The actor that it carries, if any, and so never meets.
};

/// An upright capsule that walks: it slides along walls, climbs stairs and falls. However fast it goes, it passes
/// through nothing. Doors and actors that move into it push it aside.
class Walker {
public:
    /// `feet` is its lowest point. Throws `Error` for options that make no capsule.
    explicit Walker(const glm::vec3& feet, const WalkerOptions& options = {});

    /// Walks as far as it can at `velocity`, whose Y is ignored, and falls if nothing holds it.
    void move(const World& world, const glm::vec3& velocity, float seconds);
    /// Leaves the ground at this speed, if it is on it.
    void jump(float speed);
    /// Goes there at once, through anything, and stops falling.
    void teleport(const glm::vec3& feet);

    glm::vec3 feet() const { return feet_; }
    bool grounded() const { return grounded_; }
    const WalkerOptions& options() const { return options_; }

private:
    void step(const World& world, const glm::vec3& stride, float seconds);

    WalkerOptions options_;
    glm::dvec3 feet_{0};  // Short steps would be lost in a float, far from the origin.
    float risingSpeed_ = 0;
    bool grounded_ = false;
};

}  // namespace sconce
