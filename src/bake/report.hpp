#pragma once

#include "bake/targets.hpp"

// What a bake tells its user about the level.

namespace sconce::baking {

/// Less those of doors.
std::size_t countBuriedTexels(const Geometry& geometry, const TexelSet& set);

void warnOfShutInLamps(const Tracer& tracer, const Atlas& atlas, std::span<const Light> lights,
                       const WarningSink& warn);

/// Completes a report that has the stages and the warnings.
void addFigures(const Geometry& geometry, const Atlas& atlas, int samples, const FinishedLight& light,
                BakeReport& report);

}  // namespace sconce::baking
