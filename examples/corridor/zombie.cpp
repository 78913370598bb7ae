#include "zombie.hpp"

#include <algorithm>

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/constants.hpp>

#include "sconce/error.hpp"

namespace corridor {
namespace {

// In metres, seconds and radians.
constexpr float kZombieHeight = 1.8f, kSight = 10, kBiteReach = 1.25f;
constexpr float kShamblingSpeed = 1, kZombieTurningSpeed = 3.5f;
constexpr float kSecondsToWound = 0.9f, kSecondsToBreakDoor = 2.7f;
constexpr float kWound = 0.15f;
constexpr glm::vec3 kZombieEye(0, 1.6f, 0);

std::string clipWith(const std::string& word, const sconce::Prefab& prefab) {
    std::string names;
    for (const sconce::Clip& clip : prefab.clips) {
        if (clip.name.find(word) != std::string::npos) return clip.name;
        names += (names.empty() ? "" : ", ") + clip.name;
    }
    throw sconce::Error(prefab.name, "a zombie needs a clip with \"" + word + "\" in its name, and this model has " +
                                         (names.empty() ? "no clips" : names));
}

}  // namespace

Breed::Breed(sconce::World& world, int prefabIndex)
    : prefab(prefabIndex),
      idle(clipWith("Idle", world.scene().prefabs[prefab])),
      walk(clipWith("Walk", world.scene().prefabs[prefab])),
      bite(clipWith("Bite", world.scene().prefabs[prefab])) {
    const sconce::ActorId specimen = world.spawn({.prefab = prefab});
    scale = kZombieHeight / world.bounds(specimen).size().y;
    world.remove(specimen);
}

Zombie::Zombie(sconce::World& world, const Breed& breed, const sconce::SpawnPoint& start)
    : breed_(breed),
      actor_(world.spawn({.name = "zombie", .prefab = breed.prefab})),
      walker_(start.position, {.self = actor_}),
      forward_(start.forward) {
    world.setTransform(actor_, transform());
    world.play(actor_, breed_.idle, {.fade = 0, .skip = glm::length(start.position)});  // So that no two sway in step.
}

void Zombie::update(sconce::World& world, Player& player, float seconds) {
    const bool hunting = player.health() > 0 && sees(world, player);
    if (hunting) goal_ = player.feet();
    if (goal_ && !hunting && glm::distance(*goal_, walker_.feet()) < walker_.options().radius) goal_.reset();
    if (!goal_) return world.play(actor_, breed_.idle, {.fade = 0.6f});

    turnTowards(*goal_, seconds);
    glm::vec3 velocity(0);
    if (hunting && glm::distance(player.feet(), walker_.feet()) < kBiteReach) {
        if (bite(world, kSecondsToWound, seconds)) player.hurt(kWound);
    } else if (const sconce::ActorId door = doorInTheWay(world)) {
        if (bite(world, kSecondsToBreakDoor, seconds)) world.breakDoor(door, {.push = 2.5f * forward_});
    } else {
        secondsBiting_ = 0;
        velocity = kShamblingSpeed * forward_;
        world.play(actor_, breed_.walk, {.fade = 0.4f});
    }
    walker_.move(world, velocity, seconds);
    world.setTransform(actor_, transform());
}

bool Zombie::sees(const sconce::World& world, const Player& player) const {
    const glm::vec3 eye = walker_.feet() + kZombieEye, way = player.eye() - eye;
    const float distance = glm::length(way);
    if (distance == 0 || distance > kSight) return false;
    return !world.castRay({.origin = eye, .direction = way, .reach = distance, .hitsActors = false});
}

sconce::ActorId Zombie::doorInTheWay(const sconce::World& world) const {
    const std::optional<sconce::RayHit> hit = world.castRay(
        {.origin = walker_.feet() + kZombieEye, .direction = forward_, .reach = 0.8f, .hitsActors = false});
    return hit ? hit->actor : sconce::ActorId();
}

void Zombie::turnTowards(const glm::vec3& point, float seconds) {
    const glm::vec3 way = point - walker_.feet();
    const float yaw = std::atan2(forward_.x, forward_.z), most = kZombieTurningSpeed * seconds;
    const float turn = std::clamp(std::remainder(std::atan2(way.x, way.z) - yaw, glm::two_pi<float>()), -most, most);
    forward_ = {std::sin(yaw + turn), 0, std::cos(yaw + turn)};
}

bool Zombie::bite(sconce::World& world, float duration, float seconds) {
    world.play(actor_, breed_.bite);
    secondsBiting_ += seconds;
    if (secondsBiting_ < duration) return false;
    secondsBiting_ = 0;
    return true;
}

glm::mat4 Zombie::transform() const {
    return glm::scale(sconce::placement(walker_.feet(), forward_), glm::vec3(breed_.scale));
}

}  // namespace corridor
