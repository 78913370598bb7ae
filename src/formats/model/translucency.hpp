#pragma once

#include <vector>

#include "sconce/material.hpp"

namespace sconce {

/// Makes a physically based material's rough transmission translucency, since nothing can be seen through it.
/// Its textures must have been decoded.
void frostRoughGlass(Material& material, const std::vector<Texture>& textures);

/// Multiplies the translucency and its colour by the means of their maps, either of which may be absent.
void applyTranslucencyMaps(Material& material, const Map& share, const Map& color,
                           const std::vector<Texture>& textures);

}  // namespace sconce
