#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>

#include "sconce/font.hpp"

// Places and sizes are in pixels, from the top left of the view. Colours are linear, with alpha not premultiplied.

namespace sconce {

enum class Align { Left, Center, Right };

struct TextStyle {
    float size = 24;  ///< The height of a line.
    glm::vec4 color{1};
    Align align = Align::Left;         ///< Which part of each line lies at the place given.
    glm::vec4 outline{0};              ///< The colour of a rim that keeps it legible on any background.
    std::shared_ptr<const Font> font;  ///< Without one, a plain typeface with the Latin letters.
};

struct ScreenRect {
    glm::vec2 corner{0};  ///< The top left one.
    glm::vec2 size{0};
};

struct SpriteStyle {
    glm::vec4 color{1};    ///< Multiplies the image.
    ScreenRect part;       ///< In the image's pixels. All of it, if this has no size.
    bool nearest = false;  ///< Magnifies without filtering, for pixel art.
};

/// Flat things to draw over a picture, each over those before it. Fill one for each frame, and name it in the `View`.
class Hud {
public:
    /// What the renderer draws.
    struct Quad {
        enum class Kind { Plain, Glyph, GlyphOutline, Sprite, NearestSprite };

        Kind kind = Kind::Plain;
        ScreenRect place;
        ScreenRect part;  ///< Of its image or of the font, in texels.
        glm::vec4 color{1};
        std::shared_ptr<const ByteImage> image;
        /// For a glyph of a `Font`. `place` is then where the pen stands on the baseline, and the height of a line.
        std::shared_ptr<const Font> font;
        int glyph = 0;
    };

    /// `place` is on the top of the first line. The text is UTF-8, and a line feed starts a new line.
    /// A character that the font lacks shows as a box.
    void text(std::string_view text, const glm::vec2& place, const TextStyle& style = {});
    void rectangle(const ScreenRect& place, const glm::vec4& color);
    /// The image is sRGB. It is sent to the GPU once, and kept there for as long as it exists, so it must not change.
    void sprite(std::shared_ptr<const ByteImage> image, const ScreenRect& place, const SpriteStyle& style = {});
    void clear() { quads_.clear(); }

    /// The width and height that `text` would cover.
    static glm::vec2 measure(std::string_view text, const TextStyle& style = {});

    const std::vector<Quad>& quads() const { return quads_; }

private:
    std::vector<Quad> quads_;
};

}  // namespace sconce
