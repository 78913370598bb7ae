#pragma once

#include "sconce/image.hpp"

namespace sconce {

/// What a texture holds, where its pixels do not tell.
enum class Held {
    Colors,    ///< Or data in any channels. It reads the same afterwards.
    Normals,   ///< X in red and Y in green.
    OneCode,   ///< In red.
    TwoCodes,  ///< In red, and as `hasSecondInAlpha` says before and afterwards.
};

/// For a GPU that lacks BC or ASTC: the same mips as ETC2 or EAC, in 4 or 8 bits a texel.
PackedTexture transcodeToEtc(const PackedTexture& texture, Held held);

}  // namespace sconce
