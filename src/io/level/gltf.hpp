#pragma once

#include "io/level/model.hpp"

namespace sconce {

/// Reads the default scene of a .gltf or .glb file. Skins and morph targets are left in their rest pose.
Model readGltf(const std::filesystem::path& path, const WarningSink& warn);

}  // namespace sconce
