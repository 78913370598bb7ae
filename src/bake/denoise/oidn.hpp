#pragma once

#include "bake/gather/gatherer.hpp"
#include "bake/texels/neighbors.hpp"

namespace sconce::baking {

/// Throws `Error`, saying how to get it, unless Open Image Denoise can be loaded.
void checkOidn(const BakeOptions& options);

void denoiseWithOidn(const Atlas& atlas, const TexelSet& set, std::span<const Neighbors> neighbors,
                     std::vector<Estimate>& estimates, Job& job);

}  // namespace sconce::baking
