#pragma once

#include "sconce/input.hpp"
#include "sconce/walker.hpp"

namespace corridor {

/// The one who plays: a walking capsule, a pair of eyes, and what is left of their health.
class Player {
public:
    /// They never collide with the actor that they carry.
    Player(const sconce::SpawnPoint& start, sconce::ActorId carried);

    void update(const sconce::Input& input, const sconce::World& world);
    /// `share` is of full health.
    void hurt(float share);

    glm::vec3 feet() const { return walker_.feet(); }
    glm::vec3 eye() const { return {feet().x, eyeHeight_, feet().z}; }
    glm::vec3 forward() const;
    sconce::Ray gaze() const { return {.origin = eye(), .direction = forward(), .ignore = walker_.options().self}; }

    float health() const { return health_; }  ///< From 0 to 1.
    float pain() const { return pain_; }      ///< 1 as they are bitten, and soon 0 again.
    float distanceWalked() const { return distanceWalked_; }

    static constexpr float kRadiansPerPoint = 0.0025f;  ///< Of the mouse's motion.

private:
    sconce::Walker walker_;
    float yaw_;  // From +Z towards +X.
    float pitch_ = 0;
    float eyeHeight_;
    float health_ = 1;
    float pain_ = 0;
    float distanceWalked_ = 0;
};

}  // namespace corridor
