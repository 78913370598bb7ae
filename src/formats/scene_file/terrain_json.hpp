#pragma once

#include "formats/baked/file_list.hpp"
#include "sconce/scene.hpp"

// Each writes what its counterpart in terrain_keys.hpp reads.

namespace sconce {

Json waterJson(const Water& water);

/// Adds the file of the heights.
Json terrainJson(const Scene& scene, FileList& files);

}  // namespace sconce
