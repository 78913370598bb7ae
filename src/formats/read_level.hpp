#pragma once

#include "formats/model/model.hpp"
#include "sconce/load.hpp"

namespace sconce {

/// What a shipped game reads, which has no decoders.
Formats runtimeFormats();

/// Reads a baked folder, a scene file or a bare model, and makes it ready to draw.
Scene readLevel(const std::filesystem::path& path, const Formats& formats, const LoadOptions& options);

}  // namespace sconce
