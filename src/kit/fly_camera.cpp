#include "sconce/fly_camera.hpp"

#include <algorithm>

#include "core/math.hpp"
#include "kit/surroundings.hpp"

namespace sconce {
namespace {

constexpr float kRadiansPerPoint = 0.0025f;
constexpr float kRadiansPerSecond = 1.5f;
constexpr float kSteepestPitch = kPi / 2 - 0.01f;
constexpr float kHurry = 4;
constexpr float kSpeedPerNotch = 1.25f;
constexpr glm::vec3 kUp(0, 1, 0);

// In metres and seconds.
constexpr float kAltitudesPerSecond = 0.7f;
constexpr float kSlowestFlight = 12;
constexpr float kWalkingSpeed = 3;
constexpr float kJumpSpeed = 4;
constexpr float kEyeOverGround = 1.7f;
constexpr float kEyeOverWater = 0.5f;
constexpr float kLongestFall = 2;  // Of the eye, below the whole level.
constexpr float kSecondsToSettle = 0.2f;
constexpr float kRoughness = 0.03f;  // How far a terrain's triangles may stray from its smooth slope, under a foot.
constexpr WalkerOptions kStroller{.radius = 0.25f, .steepestSlope = 70};

float axis(const Input& input, Key positive, Key negative) {
    return static_cast<float>(input.down(positive)) - static_cast<float>(input.down(negative));
}

glm::vec3 headingOf(float yaw, float pitch) {
    return {std::sin(yaw) * std::cos(pitch), std::sin(pitch), -std::cos(yaw) * std::cos(pitch)};
}

// Standing on the ground, or swimming. Beyond the terrain its edge goes on, so that nobody flies in underneath it.
float lowestEyeAt(const World& world, const glm::dvec3& position) {
    const Scene& scene = world.scene();
    const glm::vec2 xz(position.x, position.z);
    const float standing = heightAt(*scene.terrain, xz) + kEyeOverGround;
    return scene.water ? std::max(standing, heightAt(*scene.water, xz, world.time()) + kEyeOverWater) : standing;
}

glm::vec3 overTerrain(const Terrain& terrain, const glm::vec3& point) {
    const glm::vec2 xz = glm::clamp(glm::vec2(point.x, point.z), terrain.size / -2.0f, terrain.size / 2.0f);
    return {xz.x, point.y, xz.y};
}

// Within its edges, and afloat where the water is deep.
glm::vec3 keptOnTerrain(const World& world, glm::vec3 feet) {
    feet = overTerrain(*world.scene().terrain, feet);
    feet.y = std::max(feet.y, lowestEyeAt(world, feet) - kEyeOverGround - kRoughness);
    return feet;
}

std::optional<RayHit> groundBelow(const World& world, const glm::vec3& point) {
    return world.castRay({.origin = point, .direction = -kUp, .hitsActors = false});
}

// Whatever lies below the eye, unless that is too steep or too cramped and there is a better floor elsewhere.
std::optional<glm::vec3> floorFor(const World& world, glm::vec3 eye) {
    const std::optional<Terrain>& terrain = world.scene().terrain;
    if (terrain) {
        eye = overTerrain(*terrain, eye);
        eye.y = std::max(eye.y, lowestEyeAt(world, eye));
    }
    const std::optional<RayHit> ground = groundBelow(world, eye);
    if (!ground)
        return terrain ? eye - kUp * kEyeOverGround
                       : kit::nearestFloor(world::State::of(world), eye - kUp * kEyeOverGround, kStroller);

    const Ray headroom{.origin = ground->position + kUp * kRoughness,
                       .direction = kUp,
                       .reach = kStroller.height - kRoughness,
                       .hitsActors = false};
    const bool gentle = ground->normal.y >= std::cos(glm::radians(kStroller.steepestSlope));
    if (terrain || (gentle && !world.castRay(headroom))) return ground->position;
    return kit::nearestFloor(world::State::of(world), ground->position, kStroller).value_or(ground->position);
}

// Whether there is nothing to come down on, here or a short step further, as there is across a crack.
bool isBeyondEdge(const World& world, const glm::vec3& feet, const glm::vec3& heading) {
    const glm::vec3 knee = feet + kUp * kStroller.stepHeight;
    return !groundBelow(world, knee) && !groundBelow(world, knee + heading * kStroller.radius);
}

}  // namespace

FlyCamera::FlyCamera(const Camera& start, float speed) : camera_(start), position_(start.position), speed_(speed) {
    const glm::vec3 forward = normalizeOr(start.lookAt - start.position, {0, 0, -1});
    if (forward.x != 0 || forward.z != 0) yaw_ = std::atan2(forward.x, -forward.z);
    pitch_ = std::asin(std::clamp(forward.y, -1.0f, 1.0f));
}

void FlyCamera::update(const Input& input) {
    if (steer(input, speed_)) place();
}

void FlyCamera::update(const Input& input, const World& world) {
    notice_ = {};
    if (input.pressed(Key::F)) walker_ ? walker_.reset() : land(world);
    if (walker_) return walk(input, world);
    if (!world.scene().terrain) return update(input);

    const glm::vec2 xz(position_.x, position_.z);
    const float beyondEdge = glm::length(glm::max(glm::abs(xz) - world.scene().terrain->size / 2.0f, 0.0f));
    const float altitude = std::max(static_cast<float>(position_.y) - lowestEyeAt(world, position_), beyondEdge);
    if (!steer(input, std::max(altitude * kAltitudesPerSecond, std::min(speed_, kSlowestFlight)))) return;
    position_.y = std::max<double>(position_.y, lowestEyeAt(world, position_));
    place();
}

bool FlyCamera::standAt(const glm::vec3& eye, const World& world) {
    const std::optional<glm::vec3> floor = floorFor(world, eye);
    if (!floor) return false;
    walker_.emplace(*floor, kStroller);
    walker_->move(world, glm::vec3(0), kSecondsToSettle);
    foothold_ = *floor;
    bottom_ = boundsOf(world.scene()).min.y;
    position_ = walker_->feet() + kUp * kEyeOverGround;
    place();
    return true;
}

void FlyCamera::land(const World& world) {
    if (standAt(position_, world)) {
        pitch_ = 0;
    } else {
        walker_.reset();
        notice_ = "There is no floor to walk on.";
    }
}

void FlyCamera::walk(const Input& input, const World& world) {
    const glm::dvec3 start = position_;
    steer(input, kWalkingSpeed);
    const std::optional<Terrain>& terrain = world.scene().terrain;
    if (input.pressed(Key::Space)) walker_->jump(kJumpSpeed);
    if (input.seconds > 0) stride(world, glm::vec3(position_ - start) / input.seconds, input.seconds);

    const glm::vec3 feet = terrain ? keptOnTerrain(world, walker_->feet()) : walker_->feet();
    if (feet != walker_->feet()) walker_->teleport(feet);
    position_ = feet + kUp * kEyeOverGround;
    if (terrain) {
        // On a slope, the lowest point of a capsule is a little clear of the ground.
        const glm::vec2 xz(feet.x, feet.z);
        const float clearance = kStroller.radius * (1 / normalAt(*terrain, xz).y - 1) + kRoughness;
        if (feet.y < heightAt(*terrain, xz) + clearance) position_.y = lowestEyeAt(world, feet);
    }
    if (!terrain) catchFall(world);
    place();
}

// An edge with nothing below it turns the walker as a wall would. A jump may cross it, to reach the far side of a gap.
void FlyCamera::stride(const World& world, const glm::vec3& velocity, float seconds) {
    const Walker before = *walker_;
    const bool guarded = before.grounded() && !world.scene().terrain;
    for (const glm::vec3& way : {velocity, {velocity.x, 0, 0}, {0, 0, velocity.z}, glm::vec3(0)}) {
        walker_ = before;
        walker_->move(world, way, seconds);
        if (!guarded || !isBeyondEdge(world, walker_->feet(), normalizeOr(way, glm::vec3(0)))) return;
    }
}

void FlyCamera::catchFall(const World& world) {
    if (walker_->grounded()) foothold_ = walker_->feet();
    if (position_.y >= bottom_ - kLongestFall) return;
    notice_ = "You fell off the level, and are back on its floor.";
    position_ = foothold_ + kUp * kEyeOverGround;
    land(world);
}

// Returns whether the input turns or moves the camera.
bool FlyCamera::steer(const Input& input, float speed) {
    throttle_ *= std::pow(kSpeedPerNotch, input.wheel);
    const glm::vec2 arrows(axis(input, Key::Right, Key::Left), axis(input, Key::Down, Key::Up));
    const glm::vec2 turn =
        input.look * kRadiansPerPoint + (arrows + input.rightStick) * kRadiansPerSecond * input.seconds;
    const glm::vec3 push(axis(input, Key::D, Key::A) + input.leftStick.x,
                         walker_ ? 0 : axis(input, Key::E, Key::Q) + input.triggers,
                         axis(input, Key::W, Key::S) - input.leftStick.y);
    if (turn == glm::vec2(0) && push == glm::vec3(0)) return false;

    yaw_ += turn.x;
    pitch_ = std::clamp(pitch_ - turn.y, -kSteepestPitch, kSteepestPitch);
    const glm::mat3 axes(headingOf(yaw_ + kPi / 2, 0), kUp, headingOf(yaw_, walker_ ? 0 : pitch_));
    const float step = speed * throttle_ * input.seconds * (input.down(Key::Shift) ? kHurry : 1);
    position_ += normalizeOr(axes * push, glm::vec3(0)) * std::min(glm::length(push), 1.0f) * step;
    return true;
}

void FlyCamera::place() {
    camera_.position = position_;
    // A distant target keeps the direction precise, however large the coordinates are.
    camera_.lookAt = camera_.position + headingOf(yaw_, pitch_) * std::max(glm::length(camera_.position), 1.0f);
    camera_.up = kUp;
}

float flyingSpeedFor(const Bounds& level) {
    constexpr float kSecondsToCross = 8;
    const float diagonal = level.empty() ? 0 : glm::length(level.size());
    return diagonal > 0 ? diagonal / kSecondsToCross : 1;
}

}  // namespace sconce
