#pragma once

#include <map>
#include <span>

#include "gpu/texture.hpp"
#include "render/hud/true_type.hpp"

namespace sconce::render {

/// The glyphs of `Font`s, each drawn at just the size at which it shows, so that text is sharp at any pixel density.
class GlyphAtlas {
public:
    explicit GlyphAtlas(int mostSide) : mostSide_(mostSide) {}

    /// Draws the glyphs that it lacks. When it is full it keeps only these, and grows if it must.
    void prepare(std::span<const Hud::Quad> quads);
    /// One of those, with its true place and its part of the texture. It has no size if there was no room.
    Hud::Quad placed(Hud::Quad quad) const;

    const gpu::Texture& texture() const { return texture_; }
    glm::vec2 size() const { return {pixels_.width, pixels_.height}; }

private:
    struct Key {
        const Font* font = nullptr;
        int glyph = 0;
        int quarters = 0;  // Of a pixel, in the height of a line.
        int phase = 0;     // Of the pen within a pixel.
        bool isOutline = false;

        auto operator<=>(const Key&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
    };
    struct Entry {
        std::shared_ptr<const Font> font;  // Or another might get its address.
        ScreenRect part;
        glm::vec2 offset{0};
    };

    static Key keyOf(const Hud::Quad& quad);
    bool add(const Hud::Quad& quad);

    int mostSide_;
    std::map<Key, Entry> entries_;
    Image<std::uint8_t> pixels_;
    glm::ivec2 next_{0};  // Glyphs are set in rows.
    int rowHeight_ = 0;
    bool changed_ = false;
    gpu::Texture texture_;
};

}  // namespace sconce::render
