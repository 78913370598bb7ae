#pragma once

#include <algorithm>

#include "bake/geometry/geometry.hpp"
#include "scene/bulb.hpp"

namespace sconce::baking {

inline bool isBulbSized(const Bounds& bounds, const Geometry& level) {
    return maxComponent(bounds.size()) <= largestBulbIn(level.bounds.size());
}

/// What is part of a lamp, and so casts no shadow from it: a small closed mesh around it, and the fittings within its
/// radius. A wall that the radius reaches through is no part of it, or the lamp would light the next room.
struct Bulb {
    glm::vec3 center{0};
    float radius = 0;
    std::vector<Index> faces;  ///< In rising order. Only what lies within `radius` counts.
    bool closed = false;

    bool holds(Index face, const glm::vec3& point) const {
        return lengthSquared(point - center) <= square(radius) && std::ranges::binary_search(faces, face);
    }
};

class BulbFinder {
public:
    explicit BulbFinder(const Geometry& geometry);

    Bulb bulbOf(const Light& light) const;

private:
    /// Faces that are joined by their corners.
    struct Part {
        Bounds bounds;
        float area = 0;
        std::vector<Index> faces;
    };

    const Geometry& geometry_;
    std::vector<Part> parts_;
};

}  // namespace sconce::baking
