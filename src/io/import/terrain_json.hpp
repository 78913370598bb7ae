#pragma once

#include <functional>

#include "io/import/json_output.hpp"
#include "sconce/scene.hpp"

// Each writes what its counterpart in terrain_keys.hpp reads.

namespace sconce {

Json waterJson(const Water& water);

/// Adds a file to a bake, given its name and what makes its bytes. Returns the name.
using AddFile = std::function<std::string(std::string name, std::function<Bytes()> content)>;

/// Adds the files of the heights and, `withImages`, those of the layers' images.
Json terrainJson(const Scene& scene, bool withImages, const AddFile& addFile);

}  // namespace sconce
