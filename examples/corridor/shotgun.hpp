#pragma once

#include "player.hpp"

namespace corridor {

/// The gun in the player's hands, and its flash.
class Shotgun {
public:
    explicit Shotgun(World& world);

    /// It sways as the player walks, and kicks as it fires.
    void update(World& world, const Player& player);

    bool isLoaded(const World& world) const;
    /// Returns what it hit.
    std::optional<RayHit> fire(World& world, const Player& player);

private:
    ActorId actor_;
    LightId flash_;
    double firedAt_ = -1;
};

}  // namespace corridor
