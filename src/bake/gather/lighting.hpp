#pragma once

#include "bake/gather/transport.hpp"
#include "bake/light_keys.hpp"

namespace sconce::baking {

using Preview = std::function<void(const std::vector<Incoming>& lightSoFar)>;

/// The light of each texel with every door shut and every switchable light off: the lamps', then the bounces,
/// a final gather and the denoiser. It completes `transport`.
std::vector<Incoming> computeLighting(Transport& transport, const LightKeys& keys, const Preview& preview, Job& job);

}  // namespace sconce::baking
