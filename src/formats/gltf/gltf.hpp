#pragma once

#include "formats/model/model.hpp"

namespace sconce {

/// Reads the default scene of a .gltf or .glb file. Morph targets are left at their default weights.
Model readGltf(const std::filesystem::path& path, const WarningSink& warn);

}  // namespace sconce
