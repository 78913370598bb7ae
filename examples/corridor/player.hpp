#pragma once

#include "sconce/input.hpp"
#include "sconce/walker.hpp"

namespace corridor {

using namespace sconce;

/// The one who plays: a walking capsule, a pair of eyes, a torch, and what is left of their health.
class Player {
public:
    Player(World& world, const SpawnPoint& start);

    void update(const Input& input, World& world);
    /// These are shares of full health.
    void hurt(float share);
    void heal(float share);

    const Walker& walker() const { return walker_; }
    glm::vec3 feet() const { return walker_.feet(); }
    glm::vec3 eye() const { return {feet().x, eyeHeight_, feet().z}; }
    glm::vec3 forward() const;
    Ray gaze() const { return {.origin = eye(), .direction = forward(), .layers = kSolidLayer}; }
    /// An empty actor that follows the eye, for what they hold to be attached to.
    ActorId head() const { return head_; }

    float health() const { return health_; }  ///< From 0 to 1.
    float pain() const { return pain_; }      ///< 1 as they are hurt, and soon 0 again.
    float distanceWalked() const { return distanceWalked_; }

    static constexpr float kRadiansPerPoint = 0.0025f;  ///< Of the mouse's motion.

private:
    void carry(World& world) const;

    Walker walker_;
    ActorId head_;
    LightId torch_;
    bool torchIsOn_ = true;
    float torchThrow_ = 3;  // How far off is what it shines on.
    float yaw_;             // From +Z towards +X.
    float pitch_ = 0;
    float eyeHeight_;
    float health_ = 1;
    float pain_ = 0;
    float distanceWalked_ = 0;
};

}  // namespace corridor
