#pragma once

#include "bake/reflections/capture.hpp"

namespace sconce::baking {

/// A level's light, as the cubemaps see it.
struct LevelLight {
    std::span<const HdrImage* const> pages;  ///< With every door shut and every switchable light off.
    std::span<const LightLayer> layers;
};

/// Sets the faces and the layers of a cubemap that is in level space.
void lightCubemap(const Transport& transport, const LevelLight& light, int side, BakedCubemap& cubemap);

}  // namespace sconce::baking
