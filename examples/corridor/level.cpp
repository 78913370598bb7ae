#include "level.hpp"

#include <algorithm>

#include "effects.hpp"
#include "sconce/image_file.hpp"
#include "sconce/load.hpp"

namespace corridor {
namespace {

constexpr CollisionLayers kMedkits = collisionLayer(2), kExits = collisionLayer(3);  // Neither stops a walker.
constexpr float kArmsReach = 2.2f, kEarshot = 9, kStride = 1.3f;                     // In metres.
constexpr float kMedicine = 0.5f, kBurnPerSecond = 0.4f;                             // Shares of full health.

int addDecalMaterial(World& world, const std::filesystem::path& image) {
    Material material{.shading = Shading::Lambert, .alphaMode = AlphaMode::Blend};
    material.map(MapSlot::Color).texture = world.addTexture({.image = loadImage(image)});
    return world.addMaterial(material);
}

}  // namespace

Level::Level(World& world, const Assets& assets, std::vector<Noise>& noises)
    : world_(world),
      noises_(noises),
      breed_(world,
             assets.zombie.empty() ? world.findPrefab("zombie") : world.addPrefab("guest", loadLevel(assets.zombie)),
             loadShader(assets.folder / "dissolve.glsl")),
      pelletHoles_(addDecalMaterial(world, assets.folder / "pellets.png")) {
    for (const SpawnPoint& point : world.scene().spawnPoints) {
        const auto spawnOn = [&](CollisionLayers layers) {
            return world.spawn({.name = point.name,
                                .prefab = world.findPrefab(point.name),
                                .worldFromPrefab = placement(point.position, point.forward),
                                .dropShadow = layers == kMedkits,
                                .layers = layers});
        };
        if (point.name == "zombie") zombies_.emplace_back(world, breed_, point, noises);
        if (point.name == "medkit") spawnOn(kMedkits);
        if (point.name == "exit") exit_ = spawnOn(kExits);
    }
    shotgun_.update(world, player_);
}

void Level::update(const Input& input) {
    const float strides = std::floor(player_.distanceWalked() / kStride);
    player_.update(input, world_);
    if (player_.distanceWalked() / kStride >= strides + 1) noises_.push_back({Sound::Step, player_.feet()});
    if (player_.health() > 0) {
        const bool trigger = input.down(Key::MouseLeft) || input.down(Key::Control) || input.triggers > 0;
        if (trigger && shotgun_.isLoaded(world_)) shoot();
        if (const std::optional<Use> use = input.pressed(Key::E) ? findUse() : std::nullopt) {
            use->act();
            noises_.push_back({Sound::Knock, player_.eye() + kArmsReach * player_.forward()});
        }
        touchThings(input.seconds);
    }
    shotgun_.update(world_, player_);

    for (Zombie& zombie : zombies_) zombie.update(navigation_, player_, input.seconds);
    const auto hasBurnt = [&](const Zombie& zombie) { return !world_.exists(zombie.actor()); };
    if (std::erase_if(zombies_, hasBurnt) > 0 && zombies_.empty()) {
        world_.setTint(exit_, {.glow = {0.09f, 0.05f, 0.005f}});
        noises_.push_back({Sound::Chime, player_.eye()});
    }
}

std::optional<Level::Use> Level::findUse() const {
    Ray reach = player_.gaze();
    reach.reach = kArmsReach;
    if (const ActorId door = world_.doorAlong(reach)) {
        if (world_.isOpening(door)) return Use{"Shut the door", [this, door] { world_.shutDoor(door); }};
        return Use{"Open the door", [this, door] { world_.openDoor(door); }};
    }
    // A switch is small, so anywhere near it will do.
    const std::optional<RayHit> hit = world_.castRay(reach);
    for (const SpawnPoint& point : world_.scene().spawnPoints) {
        if (!hit || point.name != "library switch" || glm::distance(hit->position, point.position) > 0.4f) continue;
        const bool on = world_.lightLevel("library") > 0;
        return Use{on ? "Lights off" : "Lights on", [this, on] { world_.setLightLevel("library", on ? 0 : 1); }};
    }
    return std::nullopt;
}

bool Level::playerHasEscaped() const {
    return zombies_.empty() && !world_.overlapping(player_.walker().capsule(), kExits).empty();
}

void Level::shoot() {
    noises_.push_back({Sound::Shot, player_.eye()});
    for (Zombie& zombie : zombies_) {
        if (glm::distance(zombie.feet(), player_.feet()) < kEarshot) zombie.wake();
    }
    const std::optional<RayHit> hit = shotgun_.fire(world_, player_);
    if (!hit) return;
    for (Zombie& zombie : zombies_) {
        if (zombie.actor() == hit->actor) return zombie.takeShot(*hit);
    }
    if (hit->actor && world_.actor(hit->actor).door) {
        world_.breakDoor(hit->actor, {.push = 3.0f * player_.forward(), .splinters = 260});
        noises_.push_back({Sound::Splinter, hit->position});
    } else {
        showRicochet(world_.particles(), hit->position, hit->normal);
        world_.addDecal({.material = pelletHoles_,
                         .position = hit->position,
                         .normal = hit->normal,
                         .size = glm::vec2(0.4f),
                         .turn = 1000 * hit->distance});  // As good as random.
    }
}

void Level::touchThings(float seconds) {
    for (const ActorId medkit : world_.overlapping(player_.walker().capsule(), kMedkits)) {
        if (player_.health() == 1) break;
        player_.heal(kMedicine);
        world_.remove(medkit);
        noises_.push_back({Sound::Chime, player_.eye()});
    }
    for (const Contact& contact : player_.walker().contacts()) {
        if (contact.instance >= 0 && world_.scene().instances[contact.instance].name == "lava")
            player_.hurt(kBurnPerSecond * seconds);
    }
}

}  // namespace corridor
