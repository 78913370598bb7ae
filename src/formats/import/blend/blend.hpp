#pragma once

#include "formats/model/model.hpp"

namespace sconce {

/// Reads a .blend file as Cycles would render it, through an installed Blender. The file's scripts are not run.
Model readBlend(const std::filesystem::path& path, const WarningSink& warn);

}  // namespace sconce
