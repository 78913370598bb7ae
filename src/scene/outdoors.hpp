#pragma once

#include "core/math.hpp"
#include "sconce/mesh.hpp"

namespace sconce {

/// How far a cubemap's box runs on a side that is open to the sky, in lengths of the level.
inline constexpr float kSkyDistance = 20;

/// Whether a cubemap's box is open to the sky on more than one side. Such a box may hold whole buildings.
inline bool isOutdoors(const Bounds& box, const Bounds& level) {
    const float reach = kSkyDistance / 2 * maxComponent(level.size());
    int openSides = 0;
    for (int axis = 0; axis < 3; ++axis)
        openSides += int{box.min[axis] < level.min[axis] - reach} + int{box.max[axis] > level.max[axis] + reach};
    return openSides > 1;
}

}  // namespace sconce
