#include "headset.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <sconce/fly_camera.hpp>

namespace sconce::web {
namespace {

constexpr glm::vec3 kUp(0, 1, 0);
constexpr float kUsualEyeHeight = 1.7f;

}  // namespace

Headset::Headset(const World& world, const Camera& camera) : world_(world) {
    FlyCamera landed(camera, 1);
    landed.standAt(camera.position, world);
    worldFromRoom_ = placement(landed.camera().position - kUp * kUsualEyeHeight,
                               (camera.position - camera.lookAt) * glm::vec3(1, 0, 1));
}

void Headset::turn(float degrees) {
    const glm::vec3 head = roomFromHead_[3];
    worldFromRoom_ =
        glm::translate(glm::rotate(glm::translate(worldFromRoom_, head), -glm::radians(degrees), kUp), -head);
}

bool Headset::canStandOn(const RayHit& spot) const {
    constexpr float kLeastUpright = 0.7f, kOffFloor = 0.05f;
    return spot.normal.y >= kLeastUpright && !world_.castRay({.origin = spot.position + kUp * kOffFloor,
                                                              .direction = kUp,
                                                              .reach = kUsualEyeHeight,
                                                              .hitsActors = false});
}

std::optional<RayHit> Headset::aim(const glm::mat4& roomFromPointer, DebugLines& lines) const {
    constexpr float kSpeed = 9, kGravity = 9.81f, kStepSeconds = 0.04f, kMarkRadius = 0.25f;
    constexpr std::size_t kMostSteps = 60;
    const glm::mat4 pointer = worldFromRoom_ * roomFromPointer;
    std::vector<glm::vec3> arc{pointer[3]};
    std::optional<RayHit> hit;
    for (glm::vec3 velocity = -kSpeed * glm::vec3(pointer[2]); !hit && arc.size() <= kMostSteps;) {
        velocity.y -= kGravity * kStepSeconds;
        const glm::vec3 step = velocity * kStepSeconds;
        if (step != glm::vec3(0))
            hit = world_.castRay(
                {.origin = arc.back(), .direction = step, .reach = glm::length(step), .hitsActors = false});
        arc.push_back(hit ? hit->position : arc.back() + step);
    }
    const bool useful = hit && (hit->actor || canStandOn(*hit));
    const LineStyle style{.color = useful ? glm::vec4(0.2f, 0.8f, 1, 0.9f) : glm::vec4(1, 1, 1, 0.25f), .width = 4};
    for (std::size_t i = 1; i < arc.size(); ++i) lines.line(arc[i - 1], arc[i], style);
    if (hit && useful) lines.circle(hit->position, hit->normal, kMarkRadius, style);
    return hit;
}

bool Headset::teleport(const RayHit& spot) {
    if (!canStandOn(spot)) return false;
    const glm::vec3 underHead = worldFromRoom_ * (roomFromHead_[3] * glm::vec4(1, 0, 1, 1));
    worldFromRoom_[3] += glm::vec4(spot.position - underHead, 0);
    return true;
}

Camera Headset::camera(float fov) const {
    const glm::mat4 head = worldFromRoom_ * roomFromHead_;
    return {.position = head[3], .lookAt = head[3] - head[2], .fov = fov};
}

}  // namespace sconce::web
