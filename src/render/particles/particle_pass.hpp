#pragma once

#include <array>

#include "render/draw_scene/material_textures.hpp"
#include "render/frame.hpp"
#include "render/particles/light_in_air.hpp"
#include "render/particles/particle_batch.hpp"

namespace sconce::render {

/// Draws the world's particles. Colour is premultiplied, so additive ones need no state of their own, and all that an
/// emitter's particles have in common is read from one table: only a change of texture ends a draw call.
class ParticlePass : public Pass {
public:
    explicit ParticlePass(const Context& context);

    void update() override;
    void widenDepthRange(const Viewpoint& viewpoint, DepthRange& range) override;
    void drawOpaque(const Frame& frame) override;
    void drawBlended(const Frame& frame) override;
    bool drawBlendedBehind(const Frame& frame, const Pane& pane) override;

private:
    /// A way to texture a quad. The first look has neither map.
    struct Look {
        Map color;
        Map opacity;
        const gpu::Texture* colorTexture = nullptr;
        const gpu::Texture* opacityTexture = nullptr;
        std::array<const gpu::Program*, 2> programs{};  // By whether it is soft.
    };

    int lookOf(const ParticleEmitter& emitter);
    void listSources();
    void drawQuads(const Frame& frame, std::size_t count);
    void bindLook(const Frame& frame, Look& look);
    void pointAtQuad(std::size_t first);

    const Context& context_;
    MaterialTextures textures_;
    LightInAir light_;
    world::State::Revisions revisions_;
    std::vector<EmitterId> emitters_;
    std::vector<ParticleBatch::Source> sources_;  // One for each of those.
    std::vector<Look> looks_;
    gpu::Texture styles_;
    bool anyBlendedMeshes_ = false;

    // Refilled for each drawing.
    std::vector<ParticleBatch::Source> visible_;
    ParticleBatch batch_;
    std::span<ParticleQuad> waiting_;
    bool soft_ = false;
    const gpu::Texture* sceneDepth_ = nullptr;
    gpu::Buffer buffer_{gpu::BufferUse::Stream};
    gpu::VertexArray vertices_;
};

}  // namespace sconce::render
