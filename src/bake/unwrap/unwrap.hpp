#pragma once

#include "bake/geometry/atlas.hpp"
#include "bake/job/job.hpp"

namespace sconce::baking {

/// Gives every face its place on a page, splitting and doubling faces where the light needs it.
Atlas unwrap(Geometry& geometry, const BakeOptions& options, Job& job);

}  // namespace sconce::baking
