#pragma once

#include "bake/unwrap/atlas.hpp"

namespace sconce::baking {

/// Sets `frontSeen` and `backSeen`. A side is seen if the space before it opens to the sky, the camera or a light,
/// or is a room: one walled in by fronts.
void findSeenSides(const Tracer& tracer, std::vector<Chart>& charts, float texelSize);

}  // namespace sconce::baking
