#pragma once

#include <filesystem>

#include "sconce/image.hpp"

namespace sconce {

/// Reads an OpenEXR file's colour. Alpha is 1 where it has none. Throws `Error` for bad input.
HdrImage loadExr(const std::filesystem::path& path);

/// Writes RGBA as 32-bit floats, uncompressed: deflating them takes far longer than it saves.
void saveExr(const HdrImage& image, const std::filesystem::path& path);

}  // namespace sconce
