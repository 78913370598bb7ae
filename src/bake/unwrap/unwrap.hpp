#pragma once

#include "bake/cache/runner.hpp"
#include "bake/geometry/atlas.hpp"

namespace sconce::baking {

struct UnwrapSettings {
    // As in `BakeOptions`.
    std::optional<int> atlas;
    std::optional<float> texelsPerMetre;
    std::optional<float> detailTexelsPerMetre;

    // Where those leave it open, one page aims for this density. Its side is at least a quarter of the largest.
    float usualTexelsPerMetre = 0;
    int largestPage = 0;
};

/// Gives every face its place on a page, splitting and doubling faces where the light needs it.
/// Throws `Error` if the density asks for too many texels, or if UVs that must be kept overlap.
Atlas unwrap(Geometry& geometry, const UnwrapSettings& settings, Runner& run);

}  // namespace sconce::baking
