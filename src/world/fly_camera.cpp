#include "sconce/fly_camera.hpp"

#include <algorithm>

#include "core/math.hpp"

namespace sconce {
namespace {

constexpr float kRadiansPerPoint = 0.0025f;
constexpr float kRadiansPerSecond = 1.5f;
constexpr float kSteepestPitch = kPi / 2 - 0.01f;
constexpr float kHurry = 4;
constexpr float kSpeedPerNotch = 1.25f;

float axis(const Input& input, Key positive, Key negative) {
    return static_cast<float>(input.down(positive)) - static_cast<float>(input.down(negative));
}

}  // namespace

FlyCamera::FlyCamera(const Camera& start, float speed) : camera_(start), position_(start.position), speed_(speed) {
    const glm::vec3 forward = normalizeOr(start.lookAt - start.position, {0, 0, -1});
    if (forward.x != 0 || forward.z != 0) yaw_ = std::atan2(forward.x, -forward.z);
    pitch_ = std::asin(std::clamp(forward.y, -1.0f, 1.0f));
}

void FlyCamera::update(const Input& input) {
    speed_ *= std::pow(kSpeedPerNotch, input.wheel);
    const glm::vec2 arrows(axis(input, Key::Right, Key::Left), axis(input, Key::Down, Key::Up));
    const glm::vec2 turn = input.look * kRadiansPerPoint + arrows * kRadiansPerSecond * input.seconds;
    const glm::vec3 push(axis(input, Key::D, Key::A), axis(input, Key::E, Key::Q), axis(input, Key::W, Key::S));
    if (turn == glm::vec2(0) && push == glm::vec3(0)) return;

    yaw_ += turn.x;
    pitch_ = std::clamp(pitch_ - turn.y, -kSteepestPitch, kSteepestPitch);
    const glm::vec3 up(0, 1, 0);
    const glm::vec3 right(std::cos(yaw_), 0, std::sin(yaw_));
    const glm::vec3 forward = glm::cross(up, right) * std::cos(pitch_) + up * std::sin(pitch_);
    const float step = speed_ * input.seconds * (input.down(Key::Shift) ? kHurry : 1);
    position_ += normalizeOr(glm::mat3(right, up, forward) * push, glm::vec3(0)) * step;

    camera_.position = position_;
    // A distant target keeps the direction precise, however large the coordinates are.
    camera_.lookAt = camera_.position + forward * std::max(glm::length(camera_.position), 1.0f);
    camera_.up = up;
}

float flyingSpeedFor(const Bounds& level) {
    constexpr float kSecondsToCross = 8;
    const float diagonal = level.empty() ? 0 : glm::length(level.size());
    return diagonal > 0 ? diagonal / kSecondsToCross : 1;
}

}  // namespace sconce
