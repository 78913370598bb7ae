#pragma once

#include "bake/encode/light.hpp"
#include "bake/gather/transport.hpp"

namespace sconce::baking {

/// The scene's own cubemaps and those that its rooms need, in world space. A switched sky or emitter that lights
/// nothing may still be seen in them, so it adds an empty layer for each such switch, to give that glow its weight.
std::vector<BakedCubemap> captureReflections(const Transport& transport, std::span<const LightMips> pages,
                                             std::vector<LightLayer>& layers, Quality quality, Workers& workers);

}  // namespace sconce::baking
