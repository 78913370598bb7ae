#pragma once

#include <string_view>
#include <vector>

#include "sconce/hud.hpp"

namespace sconce::render {

/// Lengths are in lines, from the top left of the text.
struct PlacedGlyph {
    ScreenRect place;
    ScreenRect part;  ///< Of the atlas, in texels.
};

struct TypesetLine {
    std::vector<PlacedGlyph> glyphs;
    float width = 0;
};

/// One for each line of UTF-8. Bytes that are not UTF-8 show as missing characters.
std::vector<TypesetLine> typeset(std::string_view text);

/// Each texel holds the distance to the nearest path of the pen, which keeps edges sharp at any size.
/// Green, "Improved Alpha-Tested Magnification for Vector Textures and Special Effects", 2007.
PackedTexture fontAtlas();

}  // namespace sconce::render
