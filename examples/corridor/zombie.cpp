#include "zombie.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/constants.hpp>

#include "effects.hpp"
#include "sconce/error.hpp"

namespace corridor {
namespace {

// In metres, seconds and radians.
constexpr float kZombieHeight = 1.8f, kSight = 10, kBiteReach = 1.25f;
constexpr float kShamblingSpeed = 1.3f, kZombieTurningSpeed = 5;
constexpr float kSecondsToFlinch = 0.25f, kSecondsToBurn = 1.4f;
constexpr float kWound = 0.15f;
constexpr int kBlowsToBreakDoor = 3;
constexpr glm::vec3 kZombieEye(0, 1.6f, 0);

bool mentions(std::string name, std::string_view word) {
    for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return name.find(word) != std::string::npos;
}

/// Finds a clip by a word of its name, and gives it events, whose times are shares of its length.
std::string adoptClip(World& world, int prefab, const std::string& word, const std::vector<Clip::Event>& events = {}) {
    const std::vector<Clip> clips = world.scene().prefabs[prefab].clips;
    for (const Clip& clip : clips) {
        if (!mentions(clip.name, word)) continue;
        for (const auto& [name, share] : events) world.addEvent(prefab, clip.name, {name, share * clip.duration});
        return clip.name;
    }
    throw Error(world.scene().prefabs[prefab].name, "a zombie needs a clip with \"" + word + "\" in its name");
}

}  // namespace

Breed::Breed(World& world, int prefabIndex, const Shader& dissolve)
    : prefab(prefabIndex),
      idle(adoptClip(world, prefab, "idle")),
      walk(adoptClip(world, prefab, "walk", {{"step", 0.25f}, {"step", 0.75f}})),
      bite(adoptClip(world, prefab, "bite", {{"wound", 0.5f}})) {
    const ActorId specimen = world.spawn({.prefab = prefab});
    scale = kZombieHeight / world.bounds(specimen).size().y;
    world.remove(specimen);
    for (const Prefab::Part& part : world.scene().prefabs[prefab].parts) {
        Material material = world.scene().materials[part.material];
        material.alphaMode = AlphaMode::Mask;
        material.shader = dissolve;
        material.shader.uniforms = {{"gone", 0.0f}, {"ember", glm::vec3(5, 1.2f, 0.15f)}};
        if (!burning.contains(part.material)) burning[part.material] = world.addMaterial(material);
    }
}

Zombie::Zombie(World& world, const Breed& breed, const SpawnPoint& start, std::vector<Noise>& noises)
    : world_(&world),
      breed_(&breed),
      noises_(&noises),
      actor_(world.spawn({.name = "zombie", .prefab = breed.prefab})),
      walker_(start.position, {.self = actor_}),
      forward_(start.forward) {
    place();
    world.play(actor_, breed.idle, {.fade = 0, .skip = glm::length(start.position)});  // So that no two sway in step.
}

void Zombie::update(const Navigation& navigation, Player& player, float seconds) {
    const auto sinceShot = static_cast<float>(world_->time() - shotAt_);
    world_->setTint(actor_,
                    {.glow = glm::vec3(0.25f, 0.02f, 0.01f) * std::max(1 - sinceShot / kSecondsToFlinch, 0.0f)});
    if (!isAlive()) {
        if (sinceShot > kSecondsToBurn) return world_->remove(actor_);
        return world_->setUniform(actor_, "gone", glm::mix(0.2f, 0.85f, sinceShot / kSecondsToBurn));
    }
    const bool inSight = sees(player);
    if (inSight) wake();
    if (!awake_ || player.health() == 0) return world_->play(actor_, breed_->idle, {.fade = 0.6f});

    if (inSight && glm::distance(player.feet(), feet()) < kBiteReach) {
        turnTowards(player.feet(), seconds);
        world_->play(actor_, breed_->bite);
        if (hasJust("wound")) {
            player.hurt(kWound);
            sound(Sound::Bite);
        }
    } else if (const ActorId door = doorInTheWay()) {
        batter(door);
    } else {
        turnTowards(navigation.nextCorner(feet(), player.feet()), seconds);
        walker_.move(*world_, (sinceShot < kSecondsToFlinch ? -1 : kShamblingSpeed) * forward_, seconds);
        world_->play(actor_, breed_->walk, {.fade = 0.4f, .speed = kShamblingSpeed});
        if (hasJust("step")) sound(Sound::Step);
    }
    place();
}

void Zombie::wake() {
    if (!std::exchange(awake_, true)) sound(Sound::Groan);
}

void Zombie::takeShot(const RayHit& hit) {
    health_ -= mentions(hit.bone, "head") || mentions(hit.bone, "jaw") ? 2 : 1;
    shotAt_ = world_->time();
    showSplatter(world_->particles(), hit.position, feet().y);
    wake();
    if (isAlive()) return;
    world_->setLayers(actor_, 0);
    world_->play(actor_, breed_->idle, {.fade = kSecondsToBurn});
    for (const auto& [own, burning] : breed_->burning) world_->setMaterial(actor_, burning, own);
    sound(Sound::Burn);
}

bool Zombie::sees(const Player& player) const {
    const glm::vec3 eye = feet() + kZombieEye, way = player.eye() - eye;
    const float distance = glm::length(way);
    if (distance == 0 || distance > kSight) return false;
    return !world_->castRay({.origin = eye, .direction = way, .reach = distance, .hitsActors = false});
}

bool Zombie::hasJust(std::string_view event) const {
    return std::any_of(world_->events().begin(), world_->events().end(),
                       [&](const AnimationEvent& other) { return other.actor == actor_ && other.name == event; });
}

ActorId Zombie::doorInTheWay() const {
    for (const Contact& contact : walker_.contacts()) {
        if (world_->exists(contact.actor) && world_->actor(contact.actor).door && !world_->isBroken(contact.actor))
            return contact.actor;
    }
    return {};
}

void Zombie::batter(ActorId door) {
    world_->play(actor_, breed_->bite);
    if (!hasJust("wound")) return;
    const bool breaks = ++blows_ % kBlowsToBreakDoor == 0;
    if (breaks) world_->breakDoor(door, {.push = 2.5f * forward_});
    sound(breaks ? Sound::Splinter : Sound::Knock);
}

void Zombie::turnTowards(const glm::vec3& point, float seconds) {
    const glm::vec3 way = point - feet();
    const float yaw = std::atan2(forward_.x, forward_.z), most = kZombieTurningSpeed * seconds;
    const float turn = std::clamp(std::remainder(std::atan2(way.x, way.z) - yaw, glm::two_pi<float>()), -most, most);
    forward_ = {std::sin(yaw + turn), 0, std::cos(yaw + turn)};
}

void Zombie::place() {
    world_->setTransform(actor_, glm::scale(placement(feet(), forward_), glm::vec3(breed_->scale)));
}

}  // namespace corridor
