#pragma once

#include "bake/unwrap/atlas.hpp"

namespace sconce::baking {

/// Replaces the static instances of `scene`, which the geometry came from, by their unwrapped meshes:
/// one for each page that an instance lies on.
void replaceWithUnwrapped(Scene& scene, const Geometry& geometry, const Atlas& atlas);

}  // namespace sconce::baking
