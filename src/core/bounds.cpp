#include "sconce/bounds.hpp"

namespace sconce {

Bounds transformed(const Bounds& bounds, const glm::mat4& transform) {
    if (bounds.empty()) return bounds;
    Bounds result;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::vec3 point = glm::mix(bounds.min, bounds.max, glm::bvec3(corner & 1, corner & 2, corner & 4));
        result.add(glm::vec3(transform * glm::vec4(point, 1)));
    }
    return result;
}

}  // namespace sconce
