#pragma once

#include <optional>

#include <glm/matrix.hpp>
#include <sconce/renderer.hpp>

namespace sconce::web {

/// Where a headset's own room lies in the level. The visitor gets about by teleporting and by turning in steps.
class Headset {
public:
    /// Puts the room's origin on the floor below the camera, facing the same way.
    Headset(const World& world, const Camera& camera);

    void setHead(const glm::mat4& roomFromHead) { roomFromHead_ = roomFromHead; }
    /// About the head, to the right.
    void turn(float degrees);

    /// What an arc from a controller lands on. The arc and its mark are added to `lines`.
    std::optional<RayHit> aim(const glm::mat4& roomFromPointer, DebugLines& lines) const;
    /// Puts the head over that spot, if it is a floor with room to stand on. Returns whether it is.
    bool teleport(const RayHit& spot);

    glm::mat4 viewFromWorld(const glm::mat4& viewFromRoom) const { return viewFromRoom * glm::inverse(worldFromRoom_); }
    /// What the head sees.
    Camera camera(float fov) const;

private:
    bool canStandOn(const RayHit& spot) const;

    const World& world_;
    glm::mat4 worldFromRoom_{1};
    glm::mat4 roomFromHead_{1};
};

}  // namespace sconce::web
