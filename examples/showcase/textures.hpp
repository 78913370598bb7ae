#pragma once

#include <filesystem>

namespace showcase {

inline constexpr float kParquetRepeat = 2.4f;  ///< In metres. Oak repeats every metre.
inline constexpr int kBookDesigns = 32;        ///< Side by side in books.png.

/// A number from 0 to 1 that depends only on the arguments.
float chance(int first, int second = 0, int third = 0);

/// Paints the PNG files that the materials name.
void writeTextures(const std::filesystem::path& folder);

}  // namespace showcase
