#pragma once

#include <glm/ext/matrix_transform.hpp>

#include "sconce/actor.hpp"

namespace sconce {

/// What takes a door from where it is shut to where it is this far open.
inline glm::mat4 doorMotion(const Door& door, float openness) {
    glm::mat4 motion = glm::translate(glm::mat4(1), door.hinge + door.slide * openness);
    if (door.angle != 0) motion = glm::rotate(motion, glm::radians(door.angle * openness), door.axis);
    return glm::translate(motion, -door.hinge);
}

}  // namespace sconce
