#pragma once

#include <filesystem>

#include "sconce/image.hpp"

namespace sconce::app {

/// As `savePng`, several times sooner. It uses libpng, which the runtime does without.
void savePngQuickly(const ByteImage& image, const std::filesystem::path& path);

}  // namespace sconce::app
