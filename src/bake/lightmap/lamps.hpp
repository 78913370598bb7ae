#pragma once

#include "bake/lightmap/incoming.hpp"
#include "bake/lightmap/texels.hpp"

namespace sconce::baking {

/// The direct light of the scene's suns, points and spots on each texel. A few rays show whether a patch lies at
/// the edge of a shadow, and only then does it get up to `samples` for each texel.
std::vector<Incoming> lightByLamps(const Tracer& tracer, const TexelSet& set, int samples, std::uint32_t seed,
                                   Job& job);

}  // namespace sconce::baking
