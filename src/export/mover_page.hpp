#pragma once

#include "sconce/world.hpp"

namespace sconce::exporting {

/// Gives each of the scene's instances that has no lightmap a place on `page`, and returns that page: the light that
/// the world's probes and suns give it. Each must have a mesh of its own. The page is empty if there are none.
HdrImage chartMovers(const World& world, Scene& scene, int page);

}  // namespace sconce::exporting
