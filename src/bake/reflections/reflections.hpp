#pragma once

#include "bake/lightmap/transport.hpp"

namespace sconce::baking {

/// The scene's own cubemaps and those that its rooms need, in world space, as they see the pages' light.
std::vector<Cubemap> captureReflections(const Transport& transport, std::span<const HdrImage* const> pages, Job& job);

}  // namespace sconce::baking
