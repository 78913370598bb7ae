#pragma once

#include "bake/unwrap/region.hpp"

// Tests of a flattened region. `uvs` holds a position in metres for each corner of each face.

namespace sconce::baking {

/// Whether next to no area is stretched or squeezed by more than about a third.
bool hasLittleStretch(const Geometry& geometry, const Region& region, std::span<const glm::vec2> uvs);

/// Whether a face is turned over or the outline crosses itself, by more than `tolerance` metres.
bool overlapsItself(const Region& region, std::span<const glm::vec2> uvs, float tolerance);

}  // namespace sconce::baking
