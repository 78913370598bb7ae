#pragma once

#include "sconce/scene.hpp"

namespace sconce {

/// Whether a material could show a picture of its room, whatever its maps hold.
bool mayMirror(const Material& material);

/// Whether it does, on more than a few specks. This reads a small mip of its roughness and metallic maps.
bool mirrors(const Material& material, const std::vector<Texture>& textures);

}  // namespace sconce
