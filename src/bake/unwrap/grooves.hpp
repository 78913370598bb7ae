#pragma once

#include "bake/trace/tracer.hpp"
#include "bake/unwrap/walls.hpp"

// A wall does not stand on the sides or the bed of a groove, as between the tiles of a kit, but only passes over them.
// Light must not be filtered along the groove from one room into the next, so those are cut there too.

namespace sconce::baking {

/// Looks along the foot of each chart's walls. The charts of the grooves that it finds get crossings, and dividers.
void addGrooveCrossings(const Tracer& tracer, std::vector<Chart>& charts,
                        std::vector<std::vector<Crossing>>& crossings);

}  // namespace sconce::baking
