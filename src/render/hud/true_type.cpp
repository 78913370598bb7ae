#include "render/hud/true_type.hpp"

#include <fstream>
#include <set>

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

#include "core/checks.hpp"

namespace sconce {

class Font {
public:
    Font(Bytes bytes, const std::string& where, std::shared_ptr<const Font> other)
        : fallback(std::move(other)), file_(std::move(bytes)) {
        require(stbtt_InitFont(&info, file_.data(), checkedStart(where)) != 0, where,
                "the font lacks one of its tables");
        int ascent = 0, descent = 0, gap = 0;
        stbtt_GetFontVMetrics(&info, &ascent, &descent, &gap);
        require(ascent - descent + gap > 0, where, "the font has no height");
        linesPerUnit = 1 / static_cast<float>(ascent - descent + gap);
        baseline = (static_cast<float>(ascent) + static_cast<float>(gap) / 2) * linesPerUnit;
    }
    Font(const Font&) = delete;
    Font& operator=(const Font&) = delete;

    stbtt_fontinfo info{};
    float linesPerUnit = 0;
    float baseline = 0;  // Below the top of a line, in lines.
    std::shared_ptr<const Font> fallback;

private:
    // stb_truetype trusts every offset. Of a collection, this takes the first font.
    int checkedStart(const std::string& where) const {
        const auto numberAt = [&](std::uint64_t at, int bytes) {
            require(at + bytes <= file_.size(), where, "the font is cut off");
            std::uint64_t number = 0;
            for (int i = 0; i < bytes; ++i) number = number << 8 | file_[at + i];
            return number;
        };
        constexpr std::uint64_t kCollection = 0x74746366, kWebFont = 0x774f46;    // "ttcf" and "wOF".
        const std::set<std::uint64_t> kinds{0x00010000, 0x74727565, 0x4f54544f};  // The last are "true" and "OTTO".
        require(numberAt(0, 3) != kWebFont, where, "a WOFF file is not read; convert it to TrueType");
        const std::uint64_t start = numberAt(0, 4) == kCollection ? numberAt(12, 4) : 0;
        require(kinds.contains(numberAt(start, 4)), where, "it is no TrueType or OpenType font");
        constexpr std::uint64_t kHeaderBytes = 12, kEntryBytes = 16;
        for (std::uint64_t table = 0; table < numberAt(start + 4, 2); ++table) {
            const std::uint64_t entry = start + kHeaderBytes + table * kEntryBytes;
            numberAt(numberAt(entry + 8, 4) + numberAt(entry + 12, 4), 0);
        }
        return static_cast<int>(start);
    }

    Bytes file_;
};

std::shared_ptr<const Font> makeFont(Bytes file, std::shared_ptr<const Font> fallback) {
    return std::make_shared<Font>(std::move(file), "makeFont", std::move(fallback));
}

std::shared_ptr<const Font> loadFont(const std::filesystem::path& path, std::shared_ptr<const Font> fallback) {
    std::ifstream file(path, std::ios::binary);
    require(file && !std::filesystem::is_directory(path), path.string(), "cannot read the file");
    return std::make_shared<Font>(Bytes(std::istreambuf_iterator<char>(file), {}), path.string(), std::move(fallback));
}

namespace render {
namespace {

// Where none has it, the first font's box.
PlacedGlyph findGlyph(char32_t character, const std::shared_ptr<const Font>& first) {
    for (const std::shared_ptr<const Font>* font = &first; *font; font = &(*font)->fallback) {
        if (const int glyph = stbtt_FindGlyphIndex(&(*font)->info, static_cast<int>(character)))
            return {.font = *font, .glyph = glyph};
    }
    return {.font = first};
}

float advanceOf(const PlacedGlyph& glyph) {
    int advance = 0;
    stbtt_GetGlyphHMetrics(&glyph.font->info, glyph.glyph, &advance, nullptr);
    return static_cast<float>(advance) * glyph.font->linesPerUnit;
}

}  // namespace

std::vector<TypesetLine> typeset(std::string_view text, const std::shared_ptr<const Font>& font) {
    std::vector<TypesetLine> lines(1);
    for (const char32_t character : charactersOf(text)) {
        TypesetLine& line = lines.back();
        if (character == U'\n') {
            lines.emplace_back();
        } else if (character == U'\t') {
            const float tab = std::max(4 * advanceOf(findGlyph(U' ', font)), 1.0f);
            line.width = (std::floor(line.width / tab) + 1) * tab;
        } else if (character != U'\r' && character != U'\ufeff') {
            PlacedGlyph glyph = findGlyph(character, font);
            if (!line.glyphs.empty() && line.glyphs.back().font == glyph.font) {
                const int kerning = stbtt_GetGlyphKernAdvance(&glyph.font->info, line.glyphs.back().glyph, glyph.glyph);
                line.width += static_cast<float>(kerning) * glyph.font->linesPerUnit;
            }
            glyph.place = {{line.width, font->baseline}, glm::vec2(1)};
            line.width += advanceOf(glyph);
            line.glyphs.push_back(std::move(glyph));
        }
    }
    return lines;
}

GlyphPicture drawGlyph(const Font& font, int glyph, float lineHeight, float shift) {
    const float scale = lineHeight * font.linesPerUnit;
    glm::ivec2 least(0), most(0);
    stbtt_GetGlyphBitmapBoxSubpixel(&font.info, glyph, scale, scale, shift, 0, &least.x, &least.y, &most.x, &most.y);
    GlyphPicture picture{Image<std::uint8_t>(most.x - least.x, most.y - least.y), least};
    Image<std::uint8_t>& image = picture.coverage;
    if (!image.empty()) {
        stbtt_MakeGlyphBitmapSubpixel(&font.info, image.pixels.data(), image.width, image.height, image.width, scale,
                                      scale, shift, 0, glyph);
    }
    return picture;
}

}  // namespace render
}  // namespace sconce
