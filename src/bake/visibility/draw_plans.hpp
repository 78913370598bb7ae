#pragma once

#include "bake/cache/cache.hpp"
#include "sconce/baked_level.hpp"

namespace sconce::baking {

/// Gives each mesh that does not bend a `DrawPlan`. Unless `keepsOrder`, it puts the triangles and vertices of those
/// with lightmaps in the order in which they are drawn.
void addDrawPlans(Scene& scene, const std::vector<Lightmap>& pages, bool keepsOrder, Cache& cache, Workers& workers);

}  // namespace sconce::baking
