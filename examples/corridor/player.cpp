#include "player.hpp"

#include <algorithm>

#include <glm/geometric.hpp>

namespace corridor {
namespace {

using sconce::Key;

// In metres, seconds and radians.
constexpr float kEyeOverFeet = 1.6f, kFallenEye = 0.3f;
constexpr float kWalkingSpeed = 3, kRunningSpeed = 5, kJumpSpeed = 3.5f;
constexpr float kTurningSpeed = 2.2f, kSteepestPitch = 1.5f;

float axisOf(const sconce::Input& input, Key positive, Key negative) {
    return static_cast<float>(input.down(positive)) - static_cast<float>(input.down(negative));
}

}  // namespace

Player::Player(const sconce::SpawnPoint& start, sconce::ActorId carried)
    : walker_(start.position, {.radius = 0.33f, .self = carried}),
      yaw_(std::atan2(start.forward.x, start.forward.z)),
      eyeHeight_(start.position.y + kEyeOverFeet) {}

glm::vec3 Player::forward() const {
    return {std::sin(yaw_) * std::cos(pitch_), std::sin(pitch_), std::cos(yaw_) * std::cos(pitch_)};
}

void Player::update(const sconce::Input& input, const sconce::World& world) {
    const glm::vec2 arrows(axisOf(input, Key::Right, Key::Left), axisOf(input, Key::Down, Key::Up));
    const glm::vec2 turn = input.look * kRadiansPerPoint + (arrows + input.rightStick) * kTurningSpeed * input.seconds;
    yaw_ -= turn.x;
    pitch_ = std::clamp(pitch_ - turn.y, -kSteepestPitch, kSteepestPitch);

    const bool alive = health_ > 0;
    const glm::vec3 ahead(std::sin(yaw_), 0, std::cos(yaw_)), right(-ahead.z, 0, ahead.x);
    const glm::vec3 push = ahead * (axisOf(input, Key::W, Key::S) - input.leftStick.y) +
                           right * (axisOf(input, Key::D, Key::A) + input.leftStick.x);
    const float speed = !alive ? 0 : input.down(Key::Shift) ? kRunningSpeed : kWalkingSpeed;
    if (alive && input.pressed(Key::Space)) walker_.jump(kJumpSpeed);
    const glm::vec3 before = feet();
    walker_.move(world, push * speed / std::max(glm::length(push), 1.0f), input.seconds);
    distanceWalked_ += glm::distance(before, feet());

    // The eye trails the feet, or each stair would be a jolt.
    eyeHeight_ = glm::mix(feet().y + (alive ? kEyeOverFeet : kFallenEye), eyeHeight_, std::exp(-14 * input.seconds));
    pain_ = std::max(pain_ - 2 * input.seconds, 0.0f);
}

void Player::hurt(float share) {
    health_ = std::max(health_ - share, 0.0f);
    pain_ = 1;
}

}  // namespace corridor
