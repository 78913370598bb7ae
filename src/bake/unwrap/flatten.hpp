#pragma once

#include "bake/unwrap/region.hpp"

namespace sconce::baking {

/// Lays a connected region flat, as nearly rigid as it goes: a position in metres for each corner of each face.
/// The result is empty where the region is plainly too curved, and may be stretched or folded otherwise.
std::vector<glm::vec2> flatten(const Geometry& geometry, const Region& region);

/// The face laid flat, with its first corner at the origin and its second on +X.
std::array<glm::vec2, 3> flatShape(const Geometry& geometry, const Face& face);

}  // namespace sconce::baking
