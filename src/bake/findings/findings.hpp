#pragma once

#include "bake/trace/tracer.hpp"
#include "sconce/baked_level.hpp"

namespace sconce::baking {

/// What the level's artist could mend: the worst few of each kind. It also warns of meshes that nobody can see.
/// It casts a few rays of its own, so it depends on neither the seed nor the samples, and needs no baked light.
std::vector<BakeReport::Finding> inspectLevel(const Tracer& tracer, const Atlas& atlas, std::span<const Light> lights,
                                              const WarningSink& warn);

}  // namespace sconce::baking
