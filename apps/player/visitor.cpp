#include "visitor.hpp"

#include <algorithm>
#include <utility>

#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

namespace sconce::web {
namespace {

constexpr float kGlideSeconds = 0.7f;
constexpr float kLeastFloorUpright = 0.7f;  // The cosine of 45 degrees.
// In degrees.
constexpr float kLeastFovAcross = 62;
constexpr float kWidestFov = 130;
// In metres.
constexpr float kHighestOverTerrain = 10;
constexpr float kLeastDropToLookAhead = 1;
constexpr float kOverSpot = 0.1f;

bool takesStep(const Input& input) {
    constexpr Key kKeys[]{Key::W, Key::A, Key::S, Key::D, Key::E, Key::Q, Key::Space};
    return input.leftStick != glm::vec2(0) ||
           std::any_of(std::begin(kKeys), std::end(kKeys), [&](Key key) { return input.down(key); });
}

// A camera's angle is vertical, so an upright screen would see only a slit.
float widened(float fov, float aspect) {
    const float least = glm::degrees(2 * std::atan(std::tan(glm::radians(kLeastFovAcross) / 2) / aspect));
    return aspect < 1 ? std::max(fov, std::min(least, kWidestFov)) : fov;
}

// Its right, up and back.
glm::mat3 axesOf(const Camera& camera) {
    const glm::vec3 back = glm::normalize(camera.position - camera.lookAt), side = glm::cross(camera.up, back);
    const glm::vec3 right = glm::length(side) > 0 ? glm::normalize(side) : glm::vec3(1, 0, 0);
    return {right, glm::cross(back, right), back};
}

// A distant target keeps the direction precise, however large the coordinates are.
glm::vec3 targetFrom(const glm::vec3& eye, const glm::vec3& forward) {
    return eye + forward * std::max(glm::length(eye), 1.0f);
}

Camera between(const Camera& from, const Camera& to, float share) {
    const glm::mat3 axes = glm::mat3_cast(glm::slerp(glm::quat_cast(axesOf(from)), glm::quat_cast(axesOf(to)), share));
    const glm::vec3 eye = glm::mix(from.position, to.position, share);
    return {eye, targetFrom(eye, -axes[2]), axes[1], glm::mix(from.fov, to.fov, share)};
}

Camera lookingAhead(Camera camera) {
    const glm::vec3 ahead = glm::cross(glm::vec3(0, 1, 0), axesOf(camera)[0]);
    if (glm::length(ahead) > 0) camera.lookAt = targetFrom(camera.position, glm::normalize(ahead));
    return camera;
}

}  // namespace

Visitor::Visitor(const World& world)
    : world_(world), speed_(flyingSpeedFor(boundsOf(world.scene()))), fly_(world.scene().camera, speed_) {
    FlyCamera landed = fly_;
    hasFloor_ = landed.standAt(camera().position, world);
    const float drop = glm::distance(camera().position, landed.camera().position);
    walks_ = hasFloor_ && !(world.scene().terrain && drop > kHighestOverTerrain);
}

void Visitor::update(Input input) {
    if (input.pressed(Key::F)) setWalking(!walks_);
    if (walks_ && !fly_.walking() && (input.pressed(Key::F) || takesStep(input))) standAt(camera().position);
    input.wentDown.reset(static_cast<std::size_t>(Key::F));
    fly_.update(input, world_);
    if (!fly_.notice().empty()) notice_ = fly_.notice();
    if (glide_) glide_->done += input.seconds / kGlideSeconds;
    if (glide_ && glide_->done >= 1) arrive();
}

void Visitor::lookFrom(const Camera& camera, bool exactFov) {
    glideTo(FlyCamera(camera, speed_));
    exactFov_ = exactFov;
}

bool Visitor::goTo(const RayHit& spot) {
    if (!hasFloor_ || spot.normal.y < kLeastFloorUpright) return false;
    standAt(spot.position + glm::vec3(0, kOverSpot, 0));
    if (!walks_) fly_ = FlyCamera(camera(), speed_);
    return true;
}

void Visitor::setWalking(bool walks) {
    if (walks && !hasFloor_) notice_ = "There is no floor to walk on.";
    walks_ = walks && hasFloor_;
    if (!walks_ && fly_.walking()) fly_ = FlyCamera(camera(), speed_);
}

Camera Visitor::shown() const {
    Camera now = camera();
    if (!exactFov_) now.fov = widened(now.fov, aspect_);
    return glide_ ? between(glide_->from, now, glm::smoothstep(0.0f, 1.0f, glide_->done)) : now;
}

Ray Visitor::rayThrough(const glm::vec2& place) const {
    const Camera eye = shown();
    const glm::vec2 slope = (2.0f * place - 1.0f) * glm::vec2(aspect_, -1) * std::tan(glm::radians(eye.fov) / 2);
    return {.origin = eye.position, .direction = axesOf(eye) * glm::vec3(slope, -1), .hitsActors = false};
}

std::string_view Visitor::takeNotice() {
    return std::exchange(notice_, {});
}

// Someone who was looking down from a height would land staring at their feet.
void Visitor::standAt(const glm::vec3& eye) {
    FlyCamera landed = fly_;
    if (!landed.standAt(eye, world_)) return;
    if (camera().position.y - landed.camera().position.y > kLeastDropToLookAhead) {
        landed = FlyCamera(lookingAhead(landed.camera()), speed_);
        landed.standAt(landed.camera().position, world_);
    }
    glideTo(landed);
}

void Visitor::glideTo(const FlyCamera& destination) {
    glide_ = Glide{.from = shown()};
    fly_ = destination;
}

}  // namespace sconce::web
