#include "sconce/hud.hpp"

#include <algorithm>

#include "render/hud/true_type.hpp"
#include "scene/validation/validation.hpp"
#include "sconce/error.hpp"

namespace sconce {
namespace {

std::vector<render::TypesetLine> linesIn(std::string_view text, const TextStyle& style) {
    return style.font ? render::typeset(text, style.font) : render::typeset(text);
}

}  // namespace

void Hud::text(std::string_view text, const glm::vec2& place, const TextStyle& style) {
    if (!isFinite(place) || !isFinite(style.size)) return;
    const std::vector<render::TypesetLine> lines = linesIn(text, style);
    const float shareToLeft = style.align == Align::Left ? 0 : style.align == Align::Center ? 0.5f : 1;
    const auto addGlyphs = [&](Quad::Kind kind, const glm::vec4& color) {
        for (std::size_t row = 0; row < lines.size(); ++row) {
            const glm::vec2 start = place + glm::vec2(-shareToLeft * lines[row].width, row) * style.size;
            for (const render::PlacedGlyph& glyph : lines[row].glyphs) {
                const ScreenRect rect{start + glyph.place.corner * style.size, glyph.place.size * style.size};
                quads_.push_back({.kind = kind,
                                  .place = rect,
                                  .part = glyph.part,
                                  .color = color,
                                  .font = glyph.font,
                                  .glyph = glyph.glyph});
            }
        }
    };
    // All outlines come first, so that none covers the letter beside it.
    if (style.outline.a > 0) addGlyphs(Quad::Kind::GlyphOutline, style.outline);
    addGlyphs(Quad::Kind::Glyph, style.color);
}

void Hud::rectangle(const ScreenRect& place, const glm::vec4& color) {
    quads_.push_back({.place = place, .color = color});
}

void Hud::sprite(std::shared_ptr<const ByteImage> image, const ScreenRect& place, const SpriteStyle& style) {
    if (!image || image->empty()) throw Error("a sprite", "it has no image");
    validateImage(*image, "a sprite");
    const ScreenRect whole{.size = {image->width, image->height}};
    quads_.push_back({.kind = style.nearest ? Quad::Kind::NearestSprite : Quad::Kind::Sprite,
                      .place = place,
                      .part = style.part.size == glm::vec2(0) ? whole : style.part,
                      .color = style.color,
                      .image = std::move(image)});
}

glm::vec2 Hud::measure(std::string_view text, const TextStyle& style) {
    glm::vec2 size(0);
    for (const render::TypesetLine& line : linesIn(text, style)) size = {std::max(size.x, line.width), size.y + 1};
    return size * style.size;
}

}  // namespace sconce
