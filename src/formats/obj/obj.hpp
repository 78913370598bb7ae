#pragma once

#include "formats/model/model.hpp"

namespace sconce {

/// Reads a Wavefront OBJ file with its MTL files and their textures.
Model readObj(const std::filesystem::path& path, const WarningSink& warn);

}  // namespace sconce
