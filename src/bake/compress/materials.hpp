#pragma once

#include <vector>

#include "sconce/baked_level.hpp"

namespace sconce {

/// Copies each texture that materials read both as sRGB colour and as plain data, since a packed texture is one or
/// the other. Call it before `packMaterialTextures`.
void separateTextureUses(Scene& scene);

/// One texture with all its mips for each of `scene.textures`, as `TargetTextures::materials` holds them.
std::vector<PackedTexture> packMaterialTextures(const Scene& scene, Target target);

}  // namespace sconce
