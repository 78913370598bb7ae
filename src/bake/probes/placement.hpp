#pragma once

#include "bake/gather/transport.hpp"

namespace sconce::baking {

/// Probes in front of every surface that is seen, in level space, with no light yet.
ProbeGrid placeProbes(const Transport& transport, Quality quality);

/// The spacing at which a surface of `area` gets about that many probes.
float probeSpacingFor(float area, float probes);

/// Whether a point is inside something solid, or outside a level that is made only of inner walls.
bool isBuried(const Transport& transport, const glm::vec3& point);

}  // namespace sconce::baking
