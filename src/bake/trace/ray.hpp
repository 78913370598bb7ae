#pragma once

#include "bake/geometry/geometry.hpp"

namespace sconce::baking {

struct Ray {
    glm::vec3 origin;
    glm::vec3 direction;
    float length = std::numeric_limits<float>::infinity();  ///< In units of `direction`, as a hit's distance is.

    glm::vec3 at(float distance) const { return origin + direction * distance; }
};

inline Ray segment(const glm::vec3& from, const glm::vec3& to) {
    return {from, to - from, 1};
}

/// The distances at which a ray enters and leaves a box. It misses if the first is the greater.
inline std::pair<float, float> clip(const Ray& ray, const Bounds& box) {
    const glm::vec3 toMin = (box.min - ray.origin) / ray.direction;
    const glm::vec3 toMax = (box.max - ray.origin) / ray.direction;
    return {std::max(maxComponent(glm::min(toMin, toMax)), 0.0f),
            std::min(-maxComponent(-glm::max(toMin, toMax)), ray.length)};
}

struct Hit : FacePoint {
    float distance = 0;
    bool back = false;   ///< The ray met a face from behind, and no other face there turns towards it.
    bool onRim = false;  ///< It is so near the face's edge that it may belong to the next face, beyond a wall.
    glm::vec3 tint{1};   ///< Of the panes on the way, whether or not the ray met anything beyond them.

    explicit operator bool() const { return face != kNone; }
};

}  // namespace sconce::baking
