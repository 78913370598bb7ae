#pragma once

#include "bake/texels/texels.hpp"
#include "bake/trace/lamp.hpp"

namespace sconce::baking {

/// Whether light may come along a ray to a lamp, or along any within `slack` of it.
using RayFilter = std::function<bool(const Ray&, float slack)>;

/// The direct light of the lamps on each texel. A few rays show whether a patch lies at
/// the edge of a shadow, and only then does it get many for each texel, in step with `samples`.
std::vector<Incoming> lightByLamps(const Tracer& tracer, std::span<const Lamp> lamps, const TexelSet& set, int samples,
                                   std::uint32_t seed, Workers& workers, const RayFilter& mayPass = {});

/// The same as a stage of the bake.
std::vector<Incoming> lightByFixedLamps(const Tracer& tracer, const TexelSet& set, const std::vector<Light>& lights,
                                        int samples, std::uint32_t seed, Workers& workers);

}  // namespace sconce::baking
