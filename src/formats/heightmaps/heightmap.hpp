#pragma once

#include "sconce/load.hpp"

namespace sconce {

/// The samples of a heightmap file, before they are given a scale.
struct Heightmap {
    Image<float> samples;
    std::optional<float> fullScale;  ///< The value of white. Absent where the samples are metres.
    float error = 0.5f;              ///< How far rounding and compression may have moved a sample.
    std::optional<glm::vec2> size;   ///< In metres, where the format tells.
};

bool isHeightmapFile(const std::filesystem::path& path);

/// Throws `Error` for a file of the wrong kind, length or size.
Heightmap readHeightmap(const std::filesystem::path& path, const HeightmapOptions& options, const WarningSink& warn);

/// A heightmap file as a terrain with no layers. What the options and the format leave open is chosen so that
/// its slopes look like those of real hills.
Terrain readTerrain(const std::filesystem::path& path, const HeightmapOptions& options, const WarningSink& warn);

/// A heightmap file as a whole landscape, with water where the map has a sea.
Scene readBareHeightmap(const std::filesystem::path& path, const HeightmapOptions& options, const WarningSink& warn);

}  // namespace sconce
