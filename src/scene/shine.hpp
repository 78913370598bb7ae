#pragma once

#include "sconce/scene.hpp"

namespace sconce {

/// Whether a material could show a picture of its room, whatever its maps hold.
bool mayMirror(const Material& material);

/// Whether it does, on more than a few specks. This reads a small mip of its roughness and metallic maps.
bool mirrors(const Material& material, const std::vector<Texture>& textures);

/// All that `mirrors` reads of a texture, for those who let go of its pixels. It is empty for a texture of floats.
ByteImage thumbnailOf(const Texture& texture);
bool mirrors(const Material& material, const ByteImage& roughnessThumbnail, const ByteImage& metallicThumbnail);

}  // namespace sconce
