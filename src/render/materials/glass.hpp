#pragma once

#include "sconce/material.hpp"

namespace sconce::render {

/// Whether any of it is drawn as glass.
inline bool isGlass(const Material& material) {
    const bool allMetal =
        material.shading == Shading::Pbr && material.metallic == 1 && !material.map(MapSlot::Metallic);
    return material.transmission > 0 && material.shading != Shading::Unlit && !allMetal;
}

/// Whether it is drawn after all that is opaque, from back to front.
inline bool blends(const Material& material) {
    return material.alphaMode == AlphaMode::Blend || isGlass(material);
}

}  // namespace sconce::render
