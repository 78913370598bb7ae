#pragma once

#include <map>
#include <memory>

#include "render/common/shader_library.hpp"
#include "render/hud/glyph_atlas.hpp"

namespace sconce::render {

/// Draws a HUD over the bound target. Text and rectangles share a draw call; only a change of image, or between
/// the plain font and others, ends one.
class HudPainter {
public:
    HudPainter(gpu::Device& device, ShaderLibrary& shaders) : device_(device), shaders_(shaders) {}

    /// Links its program and draws the plain font, unless that is done.
    void prepare();
    void draw(const Hud& hud, const glm::ivec2& viewSize);

private:
    // As in hud.vert.
    struct Corner {
        glm::vec4 clipAndTexel;
        glm::vec4 color;
        float kind;
        glm::vec4 part;
    };

    void drawRun(std::span<const Hud::Quad> run, const glm::ivec2& viewSize);

    gpu::Device& device_;
    ShaderLibrary& shaders_;
    const gpu::Program* program_ = nullptr;
    GlyphAtlas glyphs_{std::min(device_.capabilities().maxTextureSide, 4096)};
    gpu::Texture font_;
    glm::vec2 fontSize_{0};
    std::map<std::weak_ptr<const ByteImage>, gpu::Texture, std::owner_less<>> images_;
    std::vector<Corner> corners_;
    gpu::Buffer buffer_{gpu::BufferUse::Stream};
    gpu::VertexArray vertices_;
};

}  // namespace sconce::render
