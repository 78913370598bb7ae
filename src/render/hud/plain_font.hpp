#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sconce/hud.hpp"

namespace sconce::render {

/// Lengths are in lines, from the top left of the text.
struct PlacedGlyph {
    ScreenRect place;
    ScreenRect part;                   ///< Of the atlas, in texels.
    std::shared_ptr<const Font> font;  ///< If there is one, `place` has the pen on the baseline, and a size of 1.
    int glyph = 0;
};

struct TypesetLine {
    std::vector<PlacedGlyph> glyphs;
    float width = 0;
};

/// Bytes that are not UTF-8 become the replacement character.
std::u32string charactersOf(std::string_view text);

/// One for each line of UTF-8.
std::vector<TypesetLine> typeset(std::string_view text);

/// Each texel holds the distance to the nearest path of the pen, which keeps edges sharp at any size.
/// Green, "Improved Alpha-Tested Magnification for Vector Textures and Special Effects", 2007.
PackedTexture fontAtlas();

}  // namespace sconce::render
