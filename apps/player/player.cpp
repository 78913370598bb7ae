#include "player.hpp"

#include <algorithm>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace sconce::web {

Player::Player(Scene scene, GlLoader loader, const RenderOptions& options)
    : world_(std::move(scene)),
      renderer_(loader, world_, options),
      speed_(flyingSpeedFor(boundsOf(world_.scene()))),
      fly_(world_.scene().camera, speed_) {}

void Player::update(const Input& input) {
    fly_.update(input, world_);
    if (input.pressed(Key::Enter)) workDoorAt(glm::vec2(0.5f));
    world_.advance(input.seconds);
}

void Player::draw(const glm::ivec2& size) {
    aspect_ = static_cast<float>(size.x) / static_cast<float>(size.y);
    renderer_.draw({.camera = camera(), .size = size});
}

void Player::lookFrom(const Camera& camera) {
    fly_ = FlyCamera(camera, speed_);
}

void Player::workDoorAt(const glm::vec2& place) {
    const Camera& eye = camera();
    const glm::vec3 forward = glm::normalize(eye.lookAt - eye.position), side = glm::cross(forward, eye.up);
    const glm::vec3 right = side == glm::vec3(0) ? glm::vec3(1, 0, 0) : glm::normalize(side);
    const glm::vec2 slope = (2.0f * place - 1.0f) * glm::vec2(aspect_, 1) * std::tan(glm::radians(eye.fov) / 2);
    const glm::vec3 direction = forward + slope.x * right + slope.y * glm::cross(forward, right);
    if (const ActorId door = world_.doorAlong({.origin = eye.position, .direction = direction, .hitsActors = false})) {
        world_.isOpening(door) ? world_.shutDoor(door) : world_.openDoor(door);
    }
}

std::vector<Switch> Player::switches() const {
    std::vector<Switch> found;
    const auto add = [&](const Switch& next) {
        const auto sharesName = [&](const Switch& other) { return other.name == next.name; };
        if (!next.name.empty() && std::none_of(found.begin(), found.end(), sharesName)) found.push_back(next);
    };
    for (const ActorId id : world_.actors()) {
        if (world_.actor(id).door) add({world_.actor(id).name, true, world_.isOpening(id)});
    }
    for (const Light& light : world_.scene().lights) {
        if (light.mode != LightMode::Baked) add({light.name, false, light.level > 0});
    }
    return found;
}

void Player::turn(const std::string& name, bool on) {
    bool isDoor = false;
    for (const ActorId id : world_.actors()) {
        if (!world_.actor(id).door || world_.actor(id).name != name) continue;
        on ? world_.openDoor(id) : world_.shutDoor(id);
        isDoor = true;
    }
    if (!isDoor) world_.setLightLevel(name, on ? 1 : 0);
}

}  // namespace sconce::web
