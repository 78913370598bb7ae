#pragma once

#include "formats/baked/baked_file_reader.hpp"
#include "sconce/baked_light.hpp"

namespace sconce {

/// Plans the decoding of a manifest's probes, light plane, layers and cubemaps, whose `places` have been read already.
/// The lists of `baked` must not change until that is done. What is decoded is not yet validated.
void planBakedLight(const JsonNode& root, BakedFileReader& files, const std::vector<Cubemap>& places,
                    BakedLight& baked);

}  // namespace sconce
