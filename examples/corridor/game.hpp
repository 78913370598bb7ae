#pragma once

#include <functional>

#include "overlay.hpp"
#include "sconce/renderer.hpp"
#include "shotgun.hpp"
#include "zombie.hpp"

namespace corridor {

/// The rules. It knows of no window, so that a test can play it too.
class Game {
public:
    /// `zombieModel` replaces the level's own.
    explicit Game(sconce::Scene level, std::optional<sconce::Scene> zombieModel = {});

    void update(const sconce::Input& input);

    /// What the player sees. Its HUD lasts until the next call.
    sconce::View view(const glm::ivec2& size);

    const sconce::World& world() const { return world_; }
    const Player& player() const { return player_; }
    const std::vector<Zombie>& zombies() const { return zombies_; }

private:
    /// Something within reach, and what to do to it.
    struct Use {
        std::string prompt;
        std::function<void()> act;
    };

    std::optional<Use> findUse();
    void shoot();

    sconce::World world_;
    Shotgun shotgun_;
    Player player_;
    std::vector<Zombie> zombies_;
    Overlay overlay_;
};

}  // namespace corridor
