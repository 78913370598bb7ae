#pragma once

#include <span>

#include "bake/compress/light.hpp"
#include "bake/job.hpp"

namespace sconce::baking {

/// Packs the light and the scene's textures for one target, and reports what that cost.
TargetTextures packTarget(const Scene& scene, std::span<const LightMips> pages, Target target, Job& job);

}  // namespace sconce::baking
