#pragma once

#include "sconce/load.hpp"

namespace sconce {

bool isHeightmapFile(const std::filesystem::path& path);

// Each throws `Error` for a file of the wrong kind, length or size.

/// A heightmap file as a terrain with no layers. What the options and the format leave open is chosen so that
/// its slopes look like those of real hills.
Terrain readTerrain(const std::filesystem::path& path, const HeightmapOptions& options, const WarningSink& warn);

/// A heightmap file as a whole landscape, with water where the map has a sea.
Scene readBareHeightmap(const std::filesystem::path& path, const HeightmapOptions& options, const WarningSink& warn);

}  // namespace sconce
