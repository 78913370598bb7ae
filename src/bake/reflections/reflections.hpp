#pragma once

#include "bake/encode/light.hpp"
#include "bake/gather/transport.hpp"

namespace sconce::baking {

/// The scene's own cubemaps and those that its rooms need, in world space.
std::vector<BakedCubemap> captureReflections(const Transport& transport, std::span<const LightMips> pages,
                                             std::span<const LightLayer> layers, Quality quality, Workers& workers);

}  // namespace sconce::baking
