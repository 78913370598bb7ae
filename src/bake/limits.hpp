#pragma once

#include "bake/geometry/atlas.hpp"
#include "bake/geometry/geometry.hpp"
#include "sconce/bake.hpp"

// How much a bake may ask for. Each check throws `Error`, and names the limit that was passed.

namespace sconce::baking {

inline constexpr std::size_t kMostPages = 1024;

/// Before any work. Surfaces that turn out to be hidden cost next to nothing, so what is only just over passes here.
void checkLimits(const Geometry& geometry, const BakeOptions& options);

/// Exactly, once the charts say what is seen, and before any light is traced.
void checkProbeLimit(const Geometry& geometry, const Atlas& atlas);

/// For the static pages together, or the detail pages.
void checkTexelLimit(float texels, float texelsPerMetre);

}  // namespace sconce::baking
