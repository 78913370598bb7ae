#include "player.hpp"

#include <algorithm>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace sconce::web {

Player::Player(Scene scene, GlLoader loader, const RenderOptions& options)
    : world_(std::move(scene)),
      renderer_(loader, world_, options),
      speed_(flyingSpeedFor(boundsOf(world_.scene()))),
      start_(world_.scene().camera),
      fly_(start_, speed_),
      litBrightness_(world_.scene().lights.size(), 1) {}

void Player::update(const Input& input) {
    if (input.pressed(Key::R)) lookFrom(start_);
    fly_.update(input, world_);
    if (input.pressed(Key::Enter)) workDoorAt(glm::vec2(0.5f));
    if (!paused_) world_.advance(input.seconds);
}

void Player::draw(const glm::ivec2& size) {
    aspect_ = static_cast<float>(size.x) / static_cast<float>(size.y);
    renderer_.draw({.camera = camera(), .size = size});
}

void Player::lookFrom(const Camera& camera) {
    start_ = camera;
    fly_ = FlyCamera(camera, speed_);
}

void Player::workDoorAt(const glm::vec2& place) {
    const Camera& eye = camera();
    const glm::vec3 forward = glm::normalize(eye.lookAt - eye.position), side = glm::cross(forward, eye.up);
    const glm::vec3 right = side == glm::vec3(0) ? glm::vec3(1, 0, 0) : glm::normalize(side);
    const glm::vec2 slope = (2.0f * place - 1.0f) * glm::vec2(aspect_, 1) * std::tan(glm::radians(eye.fov) / 2);
    const glm::vec3 direction = forward + slope.x * right + slope.y * glm::cross(forward, right);
    if (const ActorId door = world_.doorAlong({.origin = eye.position, .direction = direction, .hitsActors = false})) {
        moveDoor(door, !world_.isOpening(door));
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
        if (light.mode != LightMode::Baked) add({light.name, false, isLit(light.name)});
    }
    return found;
}

void Player::turn(const std::string& name, bool on) {
    bool isDoor = false;
    for (const ActorId id : world_.actors()) {
        if (!world_.actor(id).door || world_.actor(id).name != name) continue;
        moveDoor(id, on);
        isDoor = true;
    }
    if (isDoor) return;
    rememberBrightness(name);
    for (const int index : lightsNamed(name)) {
        Light light = world_.scene().lights[index];
        light.level = on ? litBrightness_[index] : 0;
        world_.setLight(index, light);
    }
}

void Player::set(const std::string& name, float value) {
    rememberBrightness(name);
    world_.set(name, value);
}

void Player::moveDoor(ActorId door, bool open) {
    if (paused_) return world_.setOpenness(door, open ? 1 : 0);
    open ? world_.openDoor(door) : world_.shutDoor(door);
}

std::vector<int> Player::lightsNamed(const std::string& name) const {
    const std::vector<Light>& lights = world_.scene().lights;
    std::vector<int> found;
    for (int i = 0; i < static_cast<int>(lights.size()); ++i) {
        if (lights[i].mode != LightMode::Baked && lights[i].name == name) found.push_back(i);
    }
    return found;
}

bool Player::isLit(const std::string& name) const {
    const std::vector<int> lights = lightsNamed(name);
    return std::any_of(lights.begin(), lights.end(), [&](int i) { return world_.scene().lights[i].level > 0; });
}

void Player::rememberBrightness(const std::string& name) {
    if (!isLit(name)) return;
    for (const int index : lightsNamed(name)) litBrightness_[index] = world_.scene().lights[index].level;
}

}  // namespace sconce::web
