#pragma once

#include "world/collision/triangle.hpp"

namespace sconce::kit {

using world::Triangle;

struct NearestPoints {
    glm::vec3 onSegment{0};
    glm::vec3 onTriangle{0};
};

/// The triangle may have collapsed to a segment or a point.
NearestPoints nearestPoints(const glm::vec3& from, const glm::vec3& to, const Triangle& triangle);

}  // namespace sconce::kit
