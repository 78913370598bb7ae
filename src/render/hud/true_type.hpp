#pragma once

#include "render/hud/plain_font.hpp"

namespace sconce::render {

/// A glyph's coverage, and where its top left lies from the pen.
struct GlyphPicture {
    Image<std::uint8_t> coverage;
    glm::ivec2 offset{0};
};

/// As `typeset`, with kerning. Each glyph names the font that has it.
std::vector<TypesetLine> typeset(std::string_view text, const std::shared_ptr<const Font>& font);

/// For a line of that many pixels, with the pen `shift` of a pixel to the right.
GlyphPicture drawGlyph(const Font& font, int glyph, float lineHeight, float shift);

}  // namespace sconce::render
