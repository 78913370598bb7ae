#pragma once

#include "bake/trace/tracer.hpp"

// Which sides of the charts can be seen. They are numbered 2 * chart for a front, and one more for its back.

namespace sconce::baking {

/// A space that may be the inside of a solid, or a room whose walls face the wrong way.
struct SealedSpace {
    Bounds bounds;
    std::vector<glm::vec3> samples;  ///< Points on its surfaces.
    std::vector<Index> sides;        ///< Those that show in it, and nowhere that is known to be seen.
};

/// What the geometry alone says, so that it holds wherever the lamps and the camera go.
struct Visibility {
    std::vector<std::uint8_t> seen;  ///< For each side.
    std::vector<SealedSpace> sealed;
};

/// A side is seen if the space before it opens to the sky, has an emitter, or is a room: one walled in by fronts.
Visibility findVisibility(const Tracer& tracer, const std::vector<Chart>& charts, float texelSize);

/// `visibility.seen`, and the sides in each sealed space that holds the camera, or a lamp whose bulb it is not.
/// Few levels need a ray for that.
std::vector<std::uint8_t> seenSides(const Visibility& visibility, const Geometry& geometry,
                                    std::span<const Chart> charts, const std::function<bool(const Ray&)>& occluded);

/// Makes every seen side a front: a chart seen from behind alone is turned over, and one seen from both sides
/// gets a second chart of twin faces.
void turnSeenBacks(Geometry& geometry, std::vector<Chart>& charts);

}  // namespace sconce::baking
