#pragma once

#include <filesystem>

#include <glm/vec2.hpp>

#include "sconce/error.hpp"
#include "sconce/heightmap.hpp"
#include "sconce/image.hpp"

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

}  // namespace sconce
