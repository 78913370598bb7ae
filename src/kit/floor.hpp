#pragma once

#include <optional>

#include "sconce/walker.hpp"
#include "world/state.hpp"

namespace sconce::kit {

/// The place nearest to `point` where such a walker stands clear of walls, ceilings and edges, if there is one.
/// A place that is shut away out of sight is a last resort.
/// It looks at every triangle, so it is not for each frame, nor for a level with a terrain.
std::optional<glm::vec3> nearestFloor(const world::State& world, const glm::vec3& point, const WalkerOptions& walker);

}  // namespace sconce::kit
