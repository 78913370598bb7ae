#pragma once

#include "formats/gltf/gltf_file.hpp"

namespace sconce {

/// Throws `Error` if the file is over a limit, from its counts alone. Meshes, clips and images may share their bytes,
/// so its size says little of what reading it would take.
void checkAmounts(const GltfFile& file);

}  // namespace sconce
