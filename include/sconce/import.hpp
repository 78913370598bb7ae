#pragma once

#include "sconce/baked_level.hpp"
#include "sconce/load.hpp"

// The files of a level's making, which a shipped game does not need. Part of Sconce::bake.

namespace sconce {

/// As `loadLevel`, and also reads the formats that artists bring, such as OBJ.
Scene importScene(const std::filesystem::path& path, const LoadOptions& options = {});

/// Throws `Error` unless `folder` is absent, empty or an earlier bake, and can be written. Ask before a long bake.
void checkBakeDestination(const std::filesystem::path& folder);

/// Writes a baked folder. If that fails or is interrupted, an earlier bake there stays whole.
/// `cancelled` is asked as it goes, from any thread. Once that is true it removes what it wrote, and throws `Error`.
void saveBakedLevel(const BakedLevel& level, const std::filesystem::path& folder,
                    const std::function<bool()>& cancelled = {});

}  // namespace sconce
