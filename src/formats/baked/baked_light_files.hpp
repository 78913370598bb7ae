#pragma once

#include "formats/baked/baked_file_reader.hpp"

namespace sconce {

/// Plans the decoding of a manifest's probes, light plane, layers and cubemaps' faces. The scene's cubemaps must be
/// listed already, and its lists must not change until that is done. What is decoded is not yet validated.
void planBakedLight(const JsonNode& root, BakedFileReader& files, Scene& scene);

}  // namespace sconce
