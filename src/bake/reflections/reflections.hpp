#pragma once

#include "bake/reflections/cube_layers.hpp"

namespace sconce::baking {

/// The scene's own cubemaps and those that its rooms need, in world space.
std::vector<BakedCubemap> captureReflections(const Transport& transport, const LevelLight& light, Job& job);

}  // namespace sconce::baking
