#pragma once

#include "bake/targets.hpp"

// What a bake tells its user about the level.

namespace sconce::baking {

/// Warns of meshes that are mostly buried or hardly have any texels. Returns the number of buried texels.
std::size_t warnOfBuriedMeshes(const Geometry& geometry, const Atlas& atlas, const TexelSet& set,
                               const WarningSink& warn);

void warnOfShutInLamps(const Tracer& tracer, const Atlas& atlas, std::span<const Light> lights,
                       const WarningSink& warn);

/// Completes a report that has the stages and the warnings.
void addFigures(const Geometry& geometry, const Atlas& atlas, int samples, const AllLight& light,
                std::span<const PackedTarget> targets, BakeReport& report);

}  // namespace sconce::baking
