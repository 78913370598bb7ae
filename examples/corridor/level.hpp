#pragma once

#include <filesystem>
#include <functional>

#include "shotgun.hpp"
#include "zombie.hpp"

namespace corridor {

struct Assets {
    std::filesystem::path folder;  ///< What make-assets has written.
    std::filesystem::path zombie;  ///< A model to use in place of the levels' own, if any.
};

/// The rules of one level: once its zombies are dead, its exit opens.
class Level {
public:
    /// Something within reach, and what to do to it.
    struct Use {
        std::string prompt;
        std::function<void()> act;
    };

    Level(World& world, const Assets& assets, std::vector<Noise>& noises);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;

    void update(const Input& input);
    std::optional<Use> findUse() const;
    bool playerHasEscaped() const;

    const Player& player() const { return player_; }
    const std::vector<Zombie>& zombies() const { return zombies_; }
    const Navigation& navigation() const { return navigation_; }

private:
    void shoot();
    void touchThings(float seconds);

    World& world_;
    std::vector<Noise>& noises_;
    Navigation navigation_{world_.collisionMesh()};
    Player player_{world_, world_.findSpawnPoint("player")};
    Shotgun shotgun_{world_};
    Breed breed_;
    std::vector<Zombie> zombies_;
    int pelletHoles_;  // A material.
    ActorId exit_;
};

}  // namespace corridor
