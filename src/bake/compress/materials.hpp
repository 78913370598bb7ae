#pragma once

#include "assets/images/texture_use.hpp"
#include "bake/compress/astc.hpp"
#include "sconce/baked_level.hpp"

namespace sconce {

/// Copies each texture that materials read both as sRGB colour and as plain data, since a packed texture is one or
/// the other. Call it before packing them.
void separateTextureUses(Scene& scene);

/// Packs material textures for `Target::Desktop` or `Target::Mobile`. Any number of threads may use it at once.
class TexturePacker {
public:
    /// A hasty one searches less for each ASTC block.
    TexturePacker(Target target, bool hasty);

    Target target() const { return target_; }
    bool hasty() const { return hasty_; }

    /// The texture with all its mips, as `TargetTextures::materials` holds it.
    PackedTexture pack(const Texture& texture, const TextureUse& use);

private:
    Target target_;
    bool hasty_;
    AstcCodec colorAstc_;
    AstcCodec dataAstc_;
};

}  // namespace sconce
