#pragma once

#include "sconce/world.hpp"

namespace sconce::world {

/// A mask that cuts a particle's square down to a few jagged slivers.
Texture splinterMask();

/// A burst from all over a leaf that fills `leaf` and comes to rest on its foot.
ParticleEmitter splintersOf(const Bounds& leaf, int material, const BreakOptions& options);

}  // namespace sconce::world
