#include "formats/model/blender_spot.hpp"

#include <algorithm>
#include <cmath>

#include <glm/trigonometric.hpp>

#include "core/math.hpp"

namespace sconce {

void matchBlenderFade(Light& spot, int version) {
    if (spot.outerCone <= 0) return;
    // Blender's blend is a share of the cone's range of cosines, though it is exported as a share of its angle.
    const float edge = std::cos(glm::radians(spot.outerCone)), cone = 1 - edge;
    const float ramp = cone * (1 - spot.innerCone / spot.outerCone);
    // Cycles fades by a smoothstep over that ramp, and before version 4 by the cosine as well. These are the integrals.
    const float flux =
        version >= 4 ? cone - ramp / 2 : (1 - square(edge + ramp)) / 2 + ramp * (edge / 2 + 0.35f * ramp);
    const float ownRamp = std::clamp(1.5f * (cone - flux), 0.0f, cone);  // glTF's square loses 2/3 of its ramp.
    spot.innerCone = std::min(glm::degrees(std::acos(std::min(edge + ownRamp, 1.0f))), spot.outerCone);
}

}  // namespace sconce
