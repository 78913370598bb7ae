#pragma once

#include <filesystem>

#include "sconce/error.hpp"

// A baked folder in the forms that other programs read. Part of Sconce::export. Each throws `Error` when it fails.

namespace sconce {

struct GltfOptions {
    /// Compresses and quantises nothing, and gives each copy of a mesh its own, for readers that know no extensions.
    bool plain = false;
};

/// Writes the level and all its light as one binary glTF, in one step. docs/interchange.md describes it.
void exportGltf(const std::filesystem::path& folder, const std::filesystem::path& file,
                const WarningSink& warn = ignoreWarning, const GltfOptions& options = {});

/// Writes a static site that plays the level, in one step, and keeps the files and edits that the site's owner has
/// made. `player` is the folder of the built web player: CMake's `Sconce_PLAYER_DIR`, where Sconce is installed.
void exportSite(const std::filesystem::path& folder, const std::filesystem::path& player,
                const std::filesystem::path& site, const WarningSink& warn = ignoreWarning);

}  // namespace sconce
