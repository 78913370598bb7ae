#include "render/hud/hud_painter.hpp"

#include <algorithm>
#include <cstddef>

#include "assets/images/mipmaps.hpp"
#include "core/containers.hpp"
#include "render/common/texture_upload.hpp"
#include "render/hud/plain_font.hpp"

namespace sconce::render {

void HudPainter::prepare() {
    if (program_ != nullptr) return;
    program_ = &shaders_.use("hud.vert", "hud.frag", {});
    const PackedTexture font = fontAtlas();
    font_ = uploadFitted(font, "the font", device_.capabilities());
    fontSize_ = {font.width, font.height};
    const auto point = [&](int location, int components, std::size_t offset) {
        vertices_.setAttribute(buffer_, {location, components, gpu::Component::Float, offset, sizeof(Corner)});
    };
    point(0, 4, offsetof(Corner, clipAndTexel));
    point(1, 4, offsetof(Corner, color));
    point(2, 1, offsetof(Corner, kind));
    point(3, 4, offsetof(Corner, part));
}

void HudPainter::draw(const Hud& hud, const glm::ivec2& viewSize) {
    prepare();
    std::erase_if(images_, [](const auto& entry) { return entry.first.expired(); });
    glyphs_.prepare(hud.quads());
    program_->use();
    device_.setState({.cull = gpu::Cull::None, .depthTest = false, .depthWrite = false, .blend = gpu::Blend::Over});
    for (std::span<const Hud::Quad> rest = hud.quads(); !rest.empty();) {
        const auto end = std::find_if(rest.begin(), rest.end(), [&](const Hud::Quad& quad) {
            return quad.image != rest.front().image || (quad.image && quad.kind != rest.front().kind) ||
                   !quad.font != !rest.front().font;
        });
        drawRun(rest.first(end - rest.begin()), viewSize);
        rest = rest.subspan(end - rest.begin());
    }
}

void HudPainter::drawRun(std::span<const Hud::Quad> run, const glm::ivec2& viewSize) {
    constexpr std::array<glm::vec2, 6> kTwoTriangles{{{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}}};
    corners_.clear();
    for (const Hud::Quad& given : run) {
        const Hud::Quad quad = given.font ? glyphs_.placed(given) : given;
        for (const glm::vec2& corner : kTwoTriangles) {
            const glm::vec2 share = (quad.place.corner + corner * quad.place.size) / glm::vec2(viewSize);
            corners_.push_back({{2 * share.x - 1, 1 - 2 * share.y, quad.part.corner + corner * quad.part.size},
                                quad.color,
                                static_cast<float>(quad.kind),
                                {quad.part.corner + quad.part.size / 2.0f, glm::abs(quad.part.size) / 2.0f}});
        }
    }
    buffer_.write(corners_);
    const Hud::Quad& first = run.front();
    program_->set("uHoldsCoverage", first.font ? 1 : 0);
    if (first.font) {
        if (!glyphs_.texture()) return;
        program_->set("uImage", glyphs_.texture(), {.mips = false});
        program_->set("uImageSize", glyphs_.size());
    } else if (first.image) {
        const gpu::Texture& image = memoized(images_, first.image, [&] {
            const TextureUse use{.channels = glm::bvec4(true), .srgb = true, .alphaIsOpacity = true};
            return uploadFitted(withMips(*first.image, use), "a sprite", device_.capabilities());
        });
        program_->set("uImage", image, {.nearest = first.kind == Hud::Quad::Kind::NearestSprite});
        program_->set("uImageSize", glm::vec2(first.image->width, first.image->height));
    } else {
        program_->set("uImage", font_, {.mips = false});
        program_->set("uImageSize", fontSize_);
    }
    device_.drawUnindexed(vertices_, corners_.size());
}

}  // namespace sconce::render
