#include "render/hud/plain_font.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <utility>

#include "core/math.hpp"
#include "render/hud/glyph_strokes.hpp"

namespace sconce::render {
namespace {

// In the units of the strokes.
constexpr float kLineHeight = 18;
constexpr float kLineTop = 16.6f;
constexpr float kLetterGap = 2.9f;
constexpr float kSpaceWidth = 4.5f;
constexpr float kCapitalRise = 2.7f;  // Of a mark.
constexpr float kFieldReach = 3;      // From the pen's path to where the atlas ends. As in hud.frag.
constexpr float kTexelsPerUnit = 3;   // As in hud.frag.
constexpr glm::vec2 kGlyphCell = glm::vec2(10 + 2 * kFieldReach, 15 + 2 * kFieldReach);
constexpr int kAtlasColumns = 16;
constexpr int kGlyphCount = std::size(kGlyphStrokes);

struct PenPoint {
    glm::vec2 place;
    bool onLine;
    bool starts;
};

std::vector<PenPoint> penPointsOf(std::string_view strokes) {
    const auto digit = [](char code) { return code <= '9' ? code - '0' : code - 'a' + 10; };
    std::vector<PenPoint> points;
    for (std::size_t at = 0; at < strokes.size(); at += 2) {
        const char prefix = strokes[at];
        if (prefix == ' ' || prefix == '~') ++at;
        points.push_back({{digit(strokes[at]), digit(strokes[at + 1])}, prefix != '~', prefix == ' ' || at == 0});
    }
    return points;
}

float widthOf(int glyph) {
    float width = 0;
    for (const PenPoint& point : penPointsOf(kGlyphStrokes[glyph].strokes)) width = std::max(width, point.place.x);
    return width;
}

std::vector<std::array<glm::vec2, 2>> segmentsOf(std::string_view strokes) {
    constexpr int kStepsPerCurve = 6;
    const std::vector<PenPoint> points = penPointsOf(strokes);
    std::vector<std::array<glm::vec2, 2>> segments;
    glm::vec2 pen(0);
    const auto lineTo = [&](const glm::vec2& place) { segments.push_back({std::exchange(pen, place), place}); };
    for (std::size_t i = 0; i < points.size(); ++i) {
        const glm::vec2 place = points[i].place;
        if (points[i].starts) pen = place;
        if (points[i].onLine) {
            lineTo(place);
            continue;
        }
        const glm::vec2 from = pen;
        const glm::vec2 to = glm::mix(place, points[i + 1].place, points[i + 1].onLine ? 1.0f : 0.5f);
        for (int step = 1; step <= kStepsPerCurve; ++step) {
            const float t = static_cast<float>(step) / kStepsPerCurve;
            lineTo(glm::mix(glm::mix(from, place, t), glm::mix(place, to, t), t));
        }
    }
    return segments;
}

glm::vec2 cellCornerOf(int glyph) {
    return glm::vec2(glm::ivec2(glyph % kAtlasColumns, glyph / kAtlasColumns)) * kGlyphCell * kTexelsPerUnit;
}

void drawGlyph(int glyph, PackedTexture& atlas) {
    const std::vector<std::array<glm::vec2, 2>> segments = segmentsOf(kGlyphStrokes[glyph].strokes);
    const glm::ivec2 corner(cellCornerOf(glyph)), size(kGlyphCell * kTexelsPerUnit);
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            const glm::vec2 place = (glm::vec2(x, size.y - 1 - y) + 0.5f) / kTexelsPerUnit - kFieldReach;
            float nearest = square(kFieldReach);
            for (const auto& [from, to] : segments) {
                const float along = glm::dot(place - from, to - from) / std::max(lengthSquared(to - from), 1e-6f);
                nearest = std::min(nearest, lengthSquared(glm::mix(from, to, std::clamp(along, 0.0f, 1.0f)) - place));
            }
            atlas.mips[0][(corner.y + y) * atlas.width + corner.x + x] =
                static_cast<std::uint8_t>(std::lround(255 * std::sqrt(nearest) / kFieldReach));
        }
    }
}

int glyphOf(char32_t character) {
    const auto* found = std::find_if(std::begin(kGlyphStrokes), std::end(kGlyphStrokes),
                                     [&](const GlyphStrokes& glyph) { return glyph.character == character; });
    return found != std::end(kGlyphStrokes) ? static_cast<int>(found - kGlyphStrokes) : 0;
}

class LineSetter {
public:
    void add(char32_t character) {
        for (const MarkedLetters& letters : kMarkedLetters) {
            const std::size_t index = letters.marked.find(character);
            if (index != std::u32string_view::npos) addLetter(letters.plain[index]);
            if (index != std::u32string_view::npos || character == letters.mark) return addMark(letters.mark);
        }
        constexpr float kTabWidth = 4 * kSpaceWidth;
        if (character == U' ' || character == U'\u00a0') {
            pen_ += kSpaceWidth;
        } else if (character == U'\t') {
            pen_ = (std::floor(pen_ / kTabWidth) + 1) * kTabWidth;
        } else if (character != U'\r' && character != U'\ufeff') {
            addLetter(character);
        }
    }

    TypesetLine take() {
        return {.glyphs = std::exchange(glyphs_, {}), .width = std::exchange(pen_, 0.0f) / kLineHeight};
    }

private:
    void addLetter(char32_t character) {
        const int glyph = glyphOf(character);
        const float width = widthOf(glyph);
        place(glyph, pen_ + kLetterGap / 2, 0);
        lastMiddle_ = pen_ + (kLetterGap + width) / 2;
        lastIsCapital_ = character >= U'A' && character <= U'Z';
        pen_ += kLetterGap + width;
    }

    void addMark(char32_t mark) {
        const bool above = mark < U'\u0316';
        place(glyphOf(mark), lastMiddle_ - widthOf(glyphOf(mark)) / 2, above && lastIsCapital_ ? kCapitalRise : 0);
    }

    void place(int glyph, float left, float rise) {
        const glm::vec2 corner(left - kFieldReach, kLineTop - (kGlyphCell.y - kFieldReach) - rise);
        const glm::vec2 size(widthOf(glyph) + 2 * kFieldReach, kGlyphCell.y);
        glyphs_.push_back({{corner / kLineHeight, size / kLineHeight}, {cellCornerOf(glyph), size * kTexelsPerUnit}});
    }

    std::vector<PlacedGlyph> glyphs_;
    float pen_ = 0;
    float lastMiddle_ = 0;
    bool lastIsCapital_ = false;
};

// Takes a character off the front of UTF-8, or one byte if that starts none. Emscripten's libc++ has no decoder.
char32_t takeCharacter(std::string_view& text) {
    constexpr std::array<char32_t, 5> kLeastByLength{0, 0, 0x80, 0x800, 0x10000};
    const auto lead = static_cast<unsigned char>(text.front());
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    text.remove_prefix(1);
    if (length == 0) return lead;
    if (length == 1 || length > 4 || length - 1 > text.size()) return kMissingGlyph;
    char32_t character = lead & (0x7FU >> length);
    for (const char byte : text.substr(0, length - 1)) {
        if ((byte & 0xC0) != 0x80) return kMissingGlyph;
        character = character << 6 | (byte & 0x3F);
    }
    const bool isSurrogate = character >= 0xD800 && character < 0xE000;
    if (character < kLeastByLength[length] || character > 0x10FFFF || isSurrogate) return kMissingGlyph;
    text.remove_prefix(length - 1);
    return character;
}

}  // namespace

std::u32string charactersOf(std::string_view text) {
    std::u32string characters;
    while (!text.empty()) characters += takeCharacter(text);
    return characters;
}

std::vector<TypesetLine> typeset(std::string_view text) {
    std::vector<TypesetLine> lines;
    LineSetter setter;
    for (const char32_t character : charactersOf(text) + U'\n') {
        if (character == U'\n') {
            lines.push_back(setter.take());
        } else {
            setter.add(character);
        }
    }
    return lines;
}

PackedTexture fontAtlas() {
    constexpr int kRows = (kGlyphCount + kAtlasColumns - 1) / kAtlasColumns;
    const glm::ivec2 size = glm::ivec2(kGlyphCell * kTexelsPerUnit) * glm::ivec2(kAtlasColumns, kRows);
    PackedTexture atlas{.format = PixelFormat::R8, .width = size.x, .height = size.y};
    atlas.mips.emplace_back(size.x * size.y, 255);
    for (int glyph = 0; glyph < kGlyphCount; ++glyph) drawGlyph(glyph, atlas);
    return atlas;
}

}  // namespace sconce::render
