#pragma once

#include "bake/unwrap/charting/region.hpp"

namespace sconce::baking {

/// Lays a connected region flat, as nearly rigid as it goes: a position in metres for each corner of each face.
/// The result is empty where the region is plainly too curved, and may be stretched or folded otherwise.
std::vector<glm::vec2> flatten(const Geometry& geometry, const Region& region);

/// Whether next to no area of a flattened region is stretched or squeezed by more than about a third.
bool hasLittleStretch(const Geometry& geometry, const Region& region, std::span<const glm::vec2> uvs);

/// Whether a face is turned over or the outline crosses itself, by more than `tolerance` metres.
bool overlapsItself(const Region& region, std::span<const glm::vec2> uvs, float tolerance);

}  // namespace sconce::baking
