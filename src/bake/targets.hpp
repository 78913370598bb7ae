#pragma once

#include <span>

#include "bake/encode/light.hpp"
#include "bake/job/job.hpp"

namespace sconce::baking {

/// Packs the light and then the materials for each target that the options name, and reports what that cost.
std::vector<TargetTextures> packTargets(const Scene& scene, std::span<const LightMips> pages, const Key& lightKey,
                                        Job& job);

}  // namespace sconce::baking
