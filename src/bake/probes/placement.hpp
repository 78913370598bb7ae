#pragma once

#include "bake/geometry/atlas.hpp"
#include "bake/trace/tracer.hpp"
#include "sconce/bake.hpp"
#include "sconce/baked_light.hpp"

namespace sconce::baking {

/// Probes in front of every surface that is seen, in level space, with no light yet.
/// `texelSize` is that of a typical texel of the lightmaps, in metres.
ProbeGrid placeProbes(const Tracer& tracer, const Atlas& atlas, float texelSize, Quality quality);

/// The spacing at which a surface of `area` gets about that many probes.
float probeSpacingFor(float area, float probes);

/// Whether a point is inside something solid, or outside a level that is made only of inner walls.
bool isBuried(const Tracer& tracer, const Atlas& atlas, const glm::vec3& point);

}  // namespace sconce::baking
