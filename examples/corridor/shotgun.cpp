#include "shotgun.hpp"

#include <glm/ext/matrix_transform.hpp>

#include "effects.hpp"

namespace corridor {
namespace {

constexpr float kSecondsToReload = 0.6f, kSecondsOfFlash = 0.12f;
// It is drawn small and near, within the player's capsule, so that it never pokes through a wall.
constexpr float kGunScale = 0.3f;
constexpr glm::vec3 kGrip(-0.062f, -0.07f, 0.105f);  // To the left of the eye, above it and ahead.
constexpr glm::vec4 kMuzzle(0, 0.02f, 0.8f, 1);

}  // namespace

Shotgun::Shotgun(World& world)
    : actor_(world.spawn({.name = "shotgun",
                          .prefab = world.findPrefab("shotgun"),
                          .dropShadow = false,
                          .layers = 0,
                          .castsShadow = false})),
      flash_(world.addLight({.level = 0})) {}

void Shotgun::update(World& world, const Player& player) {
    const auto since = static_cast<float>(world.time() - firedAt_);
    const float kick = std::exp(-9 * since), pace = 2.2f * player.distanceWalked();
    const glm::vec3 sway(0.003f * std::sin(pace), 0.002f * std::cos(2 * pace), -0.025f * kick);
    const glm::mat4 held = placement(kGrip + sway, {0.04f, 0.04f + 0.12f * kick, 1});
    world.attach(actor_, {.parent = player.head(), .boneFromPrefab = glm::scale(held, glm::vec3(kGunScale))});
    world.setLight(flash_, {.color = {1, 0.65f, 0.3f},
                            .intensity = 4,
                            .level = std::max(1 - since / kSecondsOfFlash, 0.0f),
                            .position = player.eye() + 0.7f * player.forward(),
                            .range = 7});
}

bool Shotgun::isLoaded(const World& world) const {
    return world.time() - firedAt_ >= kSecondsToReload;
}

std::optional<RayHit> Shotgun::fire(World& world, const Player& player) {
    firedAt_ = world.time();
    showMuzzleFlash(world.particles(), world.actor(actor_).worldFromPrefab * kMuzzle, player.forward());
    return world.castRay(player.gaze());
}

}  // namespace corridor
