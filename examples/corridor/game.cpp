#include "game.hpp"

#include <algorithm>

#include "effects.hpp"

namespace corridor {
namespace {

constexpr float kArmsReach = 2.2f;
constexpr float kSecondsOfControls = 8;

}  // namespace

Game::Game(sconce::Scene level, std::optional<sconce::Scene> zombieModel)
    : world_(std::move(level)), shotgun_(world_), player_(world_.findSpawnPoint("player"), shotgun_.actor()) {
    const Breed breed(
        world_, zombieModel ? world_.addPrefab("guest zombie", std::move(*zombieModel)) : world_.findPrefab("zombie"));
    for (const sconce::SpawnPoint& point : world_.scene().spawnPoints) {
        if (point.name == "zombie") zombies_.emplace_back(world_, breed, point);
    }
    shotgun_.update(world_, player_);
}

void Game::update(const sconce::Input& input) {
    world_.advance(input.seconds);
    player_.update(input, world_);
    if (player_.health() > 0) {
        const bool trigger =
            input.down(sconce::Key::MouseLeft) || input.down(sconce::Key::Control) || input.triggers > 0;
        if (trigger && shotgun_.isLoaded(world_)) shoot();
        if (input.pressed(sconce::Key::E) || input.pressed(sconce::Key::F)) {
            if (const std::optional<Use> use = findUse()) use->act();
        }
    }
    shotgun_.update(world_, player_);
    for (Zombie& zombie : zombies_) zombie.update(world_, player_, input.seconds);
}

std::optional<Game::Use> Game::findUse() {
    sconce::Ray reach = player_.gaze();
    reach.reach = kArmsReach;
    if (const sconce::ActorId door = world_.doorAlong(reach)) {
        if (world_.isOpening(door)) return Use{"Shut the door", [this, door] { world_.shutDoor(door); }};
        return Use{"Open the door", [this, door] { world_.openDoor(door); }};
    }
    // A switch is small, so anywhere near it will do.
    const std::optional<sconce::RayHit> hit = world_.castRay(reach);
    if (hit && glm::distance(hit->position, world_.findSpawnPoint("library switch").position) < 0.4f) {
        const bool on = world_.lightLevel("library") > 0;
        return Use{on ? "Lights off" : "Lights on", [this, on] { world_.setLightLevel("library", on ? 0 : 1); }};
    }
    return std::nullopt;
}

void Game::shoot() {
    const std::optional<sconce::RayHit> hit = shotgun_.fire(world_, player_);
    if (!hit) return;
    if (std::erase_if(zombies_, [&](const Zombie& zombie) { return zombie.actor() == hit->actor; }) > 0) {
        showExplosion(world_.particles(), world_.bounds(hit->actor), player_.forward());
        world_.remove(hit->actor);
    } else if (hit->actor && world_.actor(hit->actor).door) {
        world_.breakDoor(hit->actor, {.push = 3.0f * player_.forward(), .splinters = 260});
    } else {
        showRicochet(world_.particles(), hit->position, hit->normal);
    }
}

sconce::View Game::view(const glm::ivec2& size) {
    const Status status{.health = player_.health(),
                        .pain = player_.pain(),
                        .zombies = zombies_.size(),
                        .prompt = findUse().value_or(Use()).prompt,
                        .showControls = world_.time() < kSecondsOfControls};
    return {.camera = {.position = player_.eye(),
                       .lookAt = player_.eye() + player_.forward(),
                       .fov = world_.scene().camera.fov},
            .size = size,
            .hud = &overlay_.compose(status, size)};
}

}  // namespace corridor
