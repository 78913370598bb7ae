#pragma once

#include "bake/lightmap/incoming.hpp"
#include "bake/lightmap/texels.hpp"

namespace sconce::baking {

using Preview = std::function<void(const std::vector<Incoming>& lightSoFar)>;

/// The light of each texel: the lamps', then the bounces, a final gather and the denoiser.
std::vector<Incoming> computeLighting(Tracer& tracer, const Atlas& atlas, const TexelSet& set,
                                      const BakeOptions& options, const Preview& preview, Job& job);

}  // namespace sconce::baking
