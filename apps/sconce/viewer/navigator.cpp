#include "navigator.hpp"

#include <algorithm>
#include <array>

#include "core/math.hpp"

namespace sconce::app {

Navigator::Navigator(const Camera& start, const World& world)
    : start_(start), level_(boundsOf(world.scene())), fly_(start, flyingSpeedFor(level_)) {}

void Navigator::update(Input input, const World& world) {
    const auto toggle = [&](CameraMode other) {
        setCameraMode(cameraMode() == other ? CameraMode::Fly : other, world);
    };
    if (input.pressed(Key::O)) toggle(CameraMode::Orbit);
    if (input.pressed(Key::F)) toggle(CameraMode::Walk);
    if (input.pressed(Key::R)) reset();
    if (glide_) return glide(input.seconds);
    if (orbit_) return orbit(input);
    input.wentDown.reset(static_cast<std::size_t>(Key::F));
    fly_.update(input, world);
    if (!fly_.notice().empty()) notice_ = fly_.notice();
}

void Navigator::reset() {
    fly_ = FlyCamera(start_, flyingSpeedFor(level_));
    orbit_.reset();
    glide_.reset();
    notice_ = "Flying from the start";
}

void Navigator::flyTo(const glm::vec3& eye, const glm::vec3& target, std::string notice) {
    glide_ = Glide{camera(), eye, target};
    notice_ = std::move(notice);
    orbit_.reset();
    glide(0);
}

void Navigator::glide(float seconds) {
    constexpr float kGlideSeconds = 0.7f;
    auto& [from, eye, target, done] = *glide_;
    done += seconds / kGlideSeconds;
    const float share = glm::smoothstep(0.0f, 1.0f, done);
    const glm::vec3 first = glm::normalize(from.lookAt - from.position), last = normalizeOr(target - eye, first);
    const glm::vec3 position = glm::mix(from.position, eye, share);
    const float reach = std::max(glm::length(position), 1.0f);  // Far from the origin, a short step would round badly.
    const Camera now{.position = position,
                     .lookAt = position + normalizeOr(glm::mix(first, last, share), last) * reach,
                     .fov = from.fov};
    fly_ = FlyCamera(now, flyingSpeedFor(level_));
    if (done >= 1) glide_.reset();
}

void Navigator::setCameraMode(CameraMode mode, const World& world) {
    if (mode == cameraMode()) return;
    Camera now = camera();
    fly_ = FlyCamera(now, flyingSpeedFor(level_));
    orbit_.reset();
    glide_.reset();
    if (mode == CameraMode::Walk) {
        Input land;
        land.wentDown.set(static_cast<std::size_t>(Key::F));
        fly_.update(land, world);
    } else if (mode == CameraMode::Orbit) {
        // About whatever is in the middle of the view, or else as far off as the middle of the level.
        const glm::vec3 forward = glm::normalize(now.lookAt - now.position);
        const std::optional<RayHit> hit = world.castRay({.origin = now.position, .direction = forward});
        const float distance = hit ? hit->distance : level_.empty() ? 0 : glm::distance(now.position, level_.center());
        if (now.position + forward * distance != now.position) now.lookAt = now.position + forward * distance;
        orbit_ = now;
    }
    constexpr std::array<std::string_view, 3> kDoing{"Orbiting", "Flying", "Walking"};
    notice_ = fly_.notice().empty() ? kDoing[static_cast<std::size_t>(mode)] : fly_.notice();
}

void Navigator::orbit(const Input& input) {
    constexpr float kTurnPerPoint = 0.006f, kShiftPerPoint = 0.0016f, kZoomPerNotch = 0.85f;
    constexpr float kHighest = kPi / 2 - 0.01f;
    if (input.look == glm::vec2(0) && input.wheel == 0) return;
    const bool pans = input.down(Key::MouseRight) || input.down(Key::Shift);
    const glm::vec2 turn = pans ? glm::vec2(0) : input.look * kTurnPerPoint;
    const glm::vec3 arm = orbit_->position - orbit_->lookAt;
    const float yaw = std::atan2(arm.x, arm.z) - turn.x;
    const float pitch = std::clamp(std::atan2(arm.y, std::hypot(arm.x, arm.z)) + turn.y, -kHighest, kHighest);
    // Any nearer, and a float could not tell the eye from what it looks at.
    const float nearest = 1e-4f * std::max(glm::length(orbit_->lookAt), flyingSpeedFor(level_));
    const float distance = std::clamp(glm::length(arm) * std::pow(kZoomPerNotch, input.wheel), nearest, 1e9f);

    const glm::vec3 back(std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch));
    const glm::vec3 right(std::cos(yaw), 0, -std::sin(yaw));
    if (pans)
        orbit_->lookAt += (glm::cross(back, right) * input.look.y - right * input.look.x) * kShiftPerPoint * distance;
    orbit_->position = orbit_->lookAt + back * distance;
    orbit_->up = {0, 1, 0};
}

}  // namespace sconce::app
