#pragma once

#include <filesystem>

#include "sconce/error.hpp"

// Each reads the baked `folder`, and throws `Error` when it fails.

namespace sconce {

/// Writes the level as it starts, in one binary glTF whose materials have `MOZ_lightmap`.
void exportGltf(const std::filesystem::path& folder, const std::filesystem::path& file, const WarningSink& warn);

/// Writes a static site of the level and the files in `player`. It never loses a file or an edit of the owner's.
void exportSite(const std::filesystem::path& folder, const std::filesystem::path& player,
                const std::filesystem::path& site, const WarningSink& warn);

}  // namespace sconce
