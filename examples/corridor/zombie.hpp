#pragma once

#include <map>

#include "navigation.hpp"
#include "player.hpp"
#include "sound.hpp"

namespace corridor {

/// How to use a skinned model as a zombie, whatever its size and whatever its maker called its clips.
struct Breed {
    /// Throws `Error` unless the prefab has clips with Idle, Walk and Bite in their names.
    Breed(World& world, int prefabIndex, const Shader& dissolve);

    int prefab;
    float scale = 1;
    std::string idle, walk, bite;
    std::map<int, int> burning;  ///< For each of its materials, one that dissolves.
};

/// It stands until it sees or hears the player. Then it hunts them, and batters down any door in its way.
class Zombie {
public:
    Zombie(World& world, const Breed& breed, const SpawnPoint& start, std::vector<Noise>& noises);

    void update(const Navigation& navigation, Player& player, float seconds);
    void wake();
    /// Two shots kill it, or one to the head. It then burns away.
    void takeShot(const RayHit& hit);

    ActorId actor() const { return actor_; }
    glm::vec3 feet() const { return walker_.feet(); }
    bool isAlive() const { return health_ > 0; }

private:
    bool sees(const Player& player) const;
    bool hasJust(std::string_view event) const;
    ActorId doorInTheWay() const;
    void batter(ActorId door);
    void turnTowards(const glm::vec3& point, float seconds);
    void place();
    void sound(Sound sound) { noises_->push_back({sound, feet()}); }

    World* world_;
    const Breed* breed_;
    std::vector<Noise>* noises_;
    ActorId actor_;
    Walker walker_;
    glm::vec3 forward_;
    bool awake_ = false;
    int health_ = 2;
    int blows_ = 0;
    double shotAt_ = -1;
};

}  // namespace corridor
