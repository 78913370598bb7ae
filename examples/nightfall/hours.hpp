#pragma once

#include <sconce/world.hpp>

// An hour runs from 0 by day, through dusk at 0.5, to 1 at night.

namespace nightfall {

/// Dims and recolours the square's switches.
void setHour(sconce::World& world, float hour);

float exposureAt(float hour);

}  // namespace nightfall
