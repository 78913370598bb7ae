#pragma once

#include "bake/trace/tracer.hpp"

// Which sides of the charts can be seen. They are numbered 2 * chart for a front, and one more for its back.

namespace sconce::baking {

/// A space that may be the inside of a solid, or a room whose walls face the wrong way.
struct SealedSpace {
    Bounds bounds;
    std::vector<glm::vec3> lookouts;  ///< Points on its surfaces.
    std::vector<Index> sides;         ///< Those that show in it, and nowhere that is known to be seen.
};

/// What the geometry alone says, so that it holds wherever the lamps and the camera go.
struct Visibility {
    std::vector<std::uint8_t> seen;  ///< For each side.
    std::vector<SealedSpace> sealed;
};

/// A side is seen if the space before it opens to the sky, has an emitter, or is a room: one walled in by fronts.
Visibility surveySides(const Tracer& tracer, const std::vector<Chart>& charts, float texelSize);

/// `sight.seen`, and the sides in each sealed space that holds the camera, or a lamp whose bulb it is not.
/// Few levels need a ray for that.
std::vector<std::uint8_t> seenSides(const Visibility& sight, const Geometry& geometry,
                                    const std::function<bool(const Ray&)>& occluded);

}  // namespace sconce::baking
