#pragma once

#include "player.hpp"

namespace corridor {

/// The gun in the player's hands, and its flash.
class Shotgun {
public:
    explicit Shotgun(sconce::World& world);

    /// Keeps it before the player's eyes, swaying as they walk and kicking as it fires.
    void update(sconce::World& world, const Player& player);

    bool isLoaded(const sconce::World& world) const;
    /// Returns what it hit.
    std::optional<sconce::RayHit> fire(sconce::World& world, const Player& player);

    sconce::ActorId actor() const { return actor_; }

private:
    glm::vec3 muzzle(const sconce::World& world) const;

    sconce::ActorId actor_;
    sconce::LightId flash_;
    double firedAt_ = -1;
};

}  // namespace corridor
