#pragma once

#include "player.hpp"

namespace corridor {

/// How to use a skinned model as a zombie, whatever its size and whatever its maker called its clips.
struct Breed {
    /// Throws `Error` unless the prefab has clips with Idle, Walk and Bite in their names.
    Breed(sconce::World& world, int prefabIndex);

    int prefab;
    float scale = 1;
    std::string idle, walk, bite;
};

/// It stands until it sees the player, walks to where it last saw them, and bites them or any door in its way.
class Zombie {
public:
    Zombie(sconce::World& world, const Breed& breed, const sconce::SpawnPoint& start);

    void update(sconce::World& world, Player& player, float seconds);

    sconce::ActorId actor() const { return actor_; }

private:
    bool sees(const sconce::World& world, const Player& player) const;
    sconce::ActorId doorInTheWay(const sconce::World& world) const;
    void turnTowards(const glm::vec3& point, float seconds);
    /// Plays the bite, and returns true each time that it has lasted `duration`.
    bool bite(sconce::World& world, float duration, float seconds);
    glm::mat4 transform() const;

    Breed breed_;
    sconce::ActorId actor_;
    sconce::Walker walker_;
    glm::vec3 forward_;
    std::optional<glm::vec3> goal_;
    float secondsBiting_ = 0;
};

}  // namespace corridor
