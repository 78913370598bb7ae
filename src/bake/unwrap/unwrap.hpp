#pragma once

#include "bake/job.hpp"
#include "bake/unwrap/atlas.hpp"

namespace sconce::baking {

/// Gives every face its place on a page, splitting and doubling faces where the light needs it.
Atlas unwrap(Geometry& geometry, const BakeOptions& options, Job& job);

}  // namespace sconce::baking
