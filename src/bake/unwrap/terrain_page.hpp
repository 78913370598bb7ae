#pragma once

#include "bake/unwrap/atlas.hpp"

// Every level of detail of a terrain reads one planar map, so it is one chart, on a page of its own.

namespace sconce::baking {

/// Adds the terrain's chart, with its faces already placed on a page of at most `side` texels, and returns that page.
Page chartTerrain(Geometry& geometry, int side, Atlas& atlas);

/// Makes that page the atlas's last.
void addTerrainPage(Page page, Atlas& atlas);

}  // namespace sconce::baking
