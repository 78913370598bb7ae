#include "player.hpp"

#include <algorithm>

#include <glm/geometric.hpp>

namespace corridor {
namespace {

// In metres, seconds and radians.
constexpr float kEyeOverFeet = 1.6f, kFallenEye = 0.3f;
constexpr float kWalkingSpeed = 3, kRunningSpeed = 5, kJumpSpeed = 3.5f;
constexpr float kTurningSpeed = 2.2f, kSteepestPitch = 1.5f;
constexpr float kLongestThrow = 5;
constexpr glm::vec4 kTorchHand(0.22f, -0.2f, 0.1f, 1);  // Away from the eye, or its shadows would never show.

float axisOf(const Input& input, Key positive, Key negative) {
    return static_cast<float>(input.down(positive)) - static_cast<float>(input.down(negative));
}

}  // namespace

Player::Player(World& world, const SpawnPoint& start)
    : walker_(start.position),
      head_(world.spawn({.name = "eye", .prefab = world.addPrefab("eye", {}), .dropShadow = false, .layers = 0})),
      torch_(world.addLight({.level = 0})),
      yaw_(std::atan2(start.forward.x, start.forward.z)),
      eyeHeight_(start.position.y + kEyeOverFeet) {
    carry(world);
}

glm::vec3 Player::forward() const {
    return {std::sin(yaw_) * std::cos(pitch_), std::sin(pitch_), std::cos(yaw_) * std::cos(pitch_)};
}

void Player::update(const Input& input, World& world) {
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
    if (input.pressed(Key::F)) torchIsOn_ = !torchIsOn_;
    const float distance = world.castRay(gaze()).value_or(RayHit{.distance = kLongestThrow}).distance;
    torchThrow_ = glm::mix(std::min(distance, kLongestThrow), torchThrow_, std::exp(-4 * input.seconds));
    carry(world);
}

void Player::carry(World& world) const {
    const glm::mat4 worldFromEye = placement(eye(), forward());
    world.setTransform(head_, worldFromEye);
    world.setLight(torch_, {.type = LightType::Spot,
                            .color = {0.8f, 0.9f, 1},
                            .intensity = 1.1f * torchThrow_ * torchThrow_,  // So that a near wall does not dazzle.
                            .level = torchIsOn_ ? 1.0f : 0.0f,
                            .position = worldFromEye * kTorchHand,
                            .direction = forward(),
                            .range = 16,
                            .innerCone = 12,
                            .outerCone = 29});
}

void Player::heal(float share) {
    health_ = std::min(health_ + share, 1.0f);
}

void Player::hurt(float share) {
    health_ = std::max(health_ - share, 0.0f);
    pain_ = 1;
}

}  // namespace corridor
