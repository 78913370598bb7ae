#include "render/hud/glyph_atlas.hpp"

#include <algorithm>

#include <glm/common.hpp>

namespace sconce::render {
namespace {

constexpr int kPhases = 4;
constexpr float kLargestGlyph = 256;  // In pixels. Larger text is stretched from that.

// As the pen would draw it, if it were that much thicker.
GlyphPicture thickened(const GlyphPicture& picture, float radius) {
    const int margin = static_cast<int>(std::ceil(radius));
    const Image<std::uint8_t>& thin = picture.coverage;
    GlyphPicture thick{Image<std::uint8_t>(thin.width + 2 * margin, thin.height + 2 * margin), picture.offset - margin};
    for (int dy = -margin; dy <= margin; ++dy) {
        for (int dx = -margin; dx <= margin; ++dx) {
            const auto share = static_cast<int>(256 * std::clamp(radius + 1 - std::hypot(dx, dy), 0.0, 1.0));
            for (int y = 0; y < thin.height && share > 0; ++y) {
                for (int x = 0; x < thin.width; ++x) {
                    std::uint8_t& pixel = thick.coverage.at(x + dx + margin, y + dy + margin);
                    pixel = std::max(pixel, static_cast<std::uint8_t>(thin.at(x, y) * share / 256));
                }
            }
        }
    }
    return thick;
}

}  // namespace

GlyphAtlas::Key GlyphAtlas::keyOf(const Hud::Quad& quad) {
    constexpr float kLargestWithPhases = 48;  // In larger text, half a pixel does not show.
    const float height = std::clamp(quad.place.size.y, 0.0f, kLargestGlyph);
    const int phase = height > kLargestWithPhases ? 0 : static_cast<int>(glm::fract(quad.place.corner.x) * kPhases);
    return {quad.font.get(), quad.glyph, static_cast<int>(std::lround(4 * height)), phase,
            quad.kind == Hud::Quad::Kind::GlyphOutline};
}

bool GlyphAtlas::add(const Hud::Quad& quad) {
    constexpr float kOutlinePerLine = 0.05f;
    const Key key = keyOf(quad);
    if (entries_.contains(key)) return true;
    const float height = static_cast<float>(key.quarters) / 4;
    GlyphPicture picture = key.quarters > 0
                               ? drawGlyph(*key.font, key.glyph, height, static_cast<float>(key.phase) / kPhases)
                               : GlyphPicture();
    if (key.isOutline && !picture.coverage.empty())
        picture = thickened(picture, std::max(kOutlinePerLine * height, 1.0f));

    const Image<std::uint8_t>& image = picture.coverage;
    if (next_.x + image.width >= pixels_.width) next_ = {0, next_.y + std::exchange(rowHeight_, 0) + 1};
    if (image.width >= pixels_.width || next_.y + image.height >= pixels_.height) return false;
    for (int y = 0; y < image.height && !image.empty(); ++y)
        std::copy_n(&image.at(0, y), image.width, &pixels_.at(next_.x, next_.y + y));
    entries_[key] = {quad.font, {next_, {image.width, image.height}}, picture.offset};
    next_.x += image.width + 1;
    rowHeight_ = std::max(rowHeight_, image.height);
    return changed_ = true;
}

void GlyphAtlas::prepare(std::span<const Hud::Quad> quads) {
    constexpr int kLeastSide = 512;
    const auto fits = [&](const Hud::Quad& quad) { return !quad.font || add(quad); };
    for (int side = std::max(pixels_.width, kLeastSide);
         !std::all_of(quads.begin(), quads.end(), fits) && side <= mostSide_; side *= 2) {
        entries_.clear();
        pixels_ = {side, side};
        next_ = glm::ivec2(0);
        rowHeight_ = 0;
    }
    if (std::exchange(changed_, false))
        texture_ = gpu::Texture(PackedTexture{PixelFormat::R8, false, pixels_.width, pixels_.height, {pixels_.pixels}});
}

Hud::Quad GlyphAtlas::placed(Hud::Quad quad) const {
    const auto found = entries_.find(keyOf(quad));
    if (found == entries_.end()) return {};
    const Entry& entry = found->second;
    const float stretch = std::max(quad.place.size.y / kLargestGlyph, 1.0f);
    const glm::vec2 pen(std::floor(quad.place.corner.x), std::round(quad.place.corner.y));
    quad.place = {pen + entry.offset * stretch, entry.part.size * stretch};
    quad.part = entry.part;
    return quad;
}

}  // namespace sconce::render
