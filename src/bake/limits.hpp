#pragma once

#include "bake/geometry/atlas.hpp"

// How many probes a bake may ask for. Each check throws `Error`, and names the limit that was passed.

namespace sconce::baking {

/// Before any work. Surfaces that turn out to be hidden cost next to nothing, so what is only just over passes here.
void checkProbeLimits(const Geometry& geometry);

/// Exactly, once the charts say what is seen, and before any light is traced.
void checkProbeLimit(const Geometry& geometry, const Atlas& atlas);

}  // namespace sconce::baking
