#pragma once

#include "bake/texels/texels.hpp"
#include "bake/trace/lamp.hpp"

namespace sconce::baking {

/// Rules a lamp out for a patch before any ray is cast.
using LampFilter = std::function<bool(const Lamp&, const Patch&)>;

/// The direct light of the lamps on each texel. A few rays show whether a patch lies at
/// the edge of a shadow, and only then does it get up to `samples` for each texel.
std::vector<Incoming> lightByLamps(const Tracer& tracer, std::span<const Lamp> lamps, const TexelSet& set, int samples,
                                   std::uint32_t seed, Workers& workers, const LampFilter& mayReach = {});

/// The same as a stage of the bake.
std::vector<Incoming> lightByFixedLamps(const Tracer& tracer, const TexelSet& set, const std::vector<Light>& lights,
                                        int samples, std::uint32_t seed, Workers& workers);

}  // namespace sconce::baking
