#include "player.hpp"

namespace sconce::web {
namespace {

// A new level is drawn this often at full scale, even if it is still, for the pacer to take the device's measure.
constexpr int kSettlingFrames = 16;
constexpr float kLeastScale = 0.5f;

}  // namespace

Player::Player(Scene scene, GlLoader loader, const RenderOptions& options, std::optional<float> scale)
    : world_(std::move(scene)),
      renderer_(loader, world_, options),
      fullScale_(scale.value_or(1)),
      pacer_({.leastScale = scale.value_or(kLeastScale), .mostScale = fullScale_}) {}

void Player::update(const Input& input) {
    visitor_.update(input);
    if (input.pressed(Key::Enter)) {
        if (const ActorId door = world_.doorAlong(visitor_.rayThrough(glm::vec2(0.5f)))) switchboard_.work(door);
    }
    if (!paused_) world_.advance(input.seconds);
}

// A floor that is seen through an open doorway is a place to go, and no reason to shut the door.
bool Player::tap(const glm::vec2& place) {
    const Ray ray = visitor_.rayThrough(place);
    const std::optional<RayHit> hit = world_.castRay(ray);
    if (hit && !hit->actor && visitor_.goTo(*hit)) return true;
    const ActorId door = world_.doorAlong(ray);
    if (door) switchboard_.work(door);
    return bool(door);
}

void Player::pause() {
    paused_ = true;
    switchboard_.hurry();
}

void Player::resize(const glm::ivec2& size) {
    size_ = size;
    visitor_.setAspect(static_cast<float>(size.x) / static_cast<float>(size.y));
}

void Player::prepare() {
    renderer_.prepare(view());
    framesToSettle_ = kSettlingFrames;
}

bool Player::isStale() {
    return framesToSettle_ > 0 || isBlurred_ || visitor_.gliding() || renderer_.pendingChange(view()) != Change::None;
}

bool Player::draw(float seconds) {
    const std::optional<float> scale =
        framesToSettle_ > 0 ? settle(seconds) : pacer_.next(renderer_.pendingChange(view()), seconds);
    if (!scale) return false;
    View frame = view();
    frame.scale = *scale;
    renderer_.draw(frame);
    isBlurred_ = *scale < fullScale_;
    return true;
}

void Player::drawInHeadset(HeadsetFrame frame) {
    Headset& headset = headset_ ? *headset_ : headset_.emplace(world_, visitor_.camera());
    headset.setHead(frame.roomFromHead);
    headset.turn(frame.turn);
    DebugLines arcs;
    for (const auto& [roomFromPointer, selects] : frame.pointers) {
        const std::optional<RayHit> hit = headset.aim(roomFromPointer, arcs);
        if (selects && hit && hit->actor) switchboard_.work(hit->actor);
        if (selects && hit && !hit->actor) headset.teleport(*hit);
    }
    visitor_.lookFrom(headset.camera(visitor_.camera().fov), visitor_.exactFov());
    visitor_.arrive();
    if (!paused_) world_.advance(frame.seconds);

    for (Eye& eye : frame.eyes) eye.matrices.viewFromWorld = headset.viewFromWorld(eye.matrices.viewFromWorld);
    Post post = world_.scene().post;
    post.vignette = 0;  // Each eye would see it in another place.
    View both{.size = frame.size, .scale = fullScale_, .lines = &arcs, .post = post};
    if (frame.eyes.size() == 2) return void(renderer_.drawStereo(both, {frame.eyes[0], frame.eyes[1]}));
    for (const Eye& eye : frame.eyes) {
        both.matrices = eye.matrices;
        renderer_.draw(both, eye.destination);
    }
}

// Once the pacer has chosen a lower scale, these frames would mislead it about that scale's cost.
float Player::settle(float seconds) {
    --framesToSettle_;
    if (pacer_.scale() == fullScale_) pacer_.next(Change::Moving, seconds);
    return fullScale_;
}

}  // namespace sconce::web
