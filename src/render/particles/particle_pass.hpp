#pragma once

#include <map>
#include <tuple>

#include "render/lighting/light_in_air.hpp"
#include "render/lighting/lighting.hpp"
#include "render/particles/particle_batch.hpp"

namespace sconce::render {

/// Draws the world's particles. Colour is premultiplied, so additive ones need no state of their own, and all that an
/// emitter's particles have in common is read from one table: only a change of texture ends a draw call.
class ParticlePass {
public:
    ParticlePass(const Context& context, DrawScene& scene, const Lighting& lighting)
        : context_(context), scene_(scene), lighting_(lighting), light_(context.world) {}

    void update();
    void linkPrograms();
    void widenDepthRange(const Viewpoint& viewpoint, DepthRange& range);

    bool anyInView(const Viewpoint& viewpoint) const;
    /// As the world has them now, which may be later than the last `update`.
    bool anyIn(const Outlook& outlook) const;
    /// Those fade by a copy of the target's depth.
    bool anySoftInView(const Viewpoint& viewpoint) const;

    /// Lists those in view, for the two calls below to draw.
    void sort(const Drawing& drawing);
    /// Draws those behind a blended surface, whose normal is zero unless it is flat. Returns whether there were any.
    bool drawBehind(Drawing& drawing, const Box& surface, const glm::vec3& normal);
    void drawRest(Drawing& drawing) { drawQuads(drawing, waiting_.size()); }

private:
    /// A way to texture a quad. The first sprite has neither map.
    struct Sprite {
        Map color;
        Map opacity;
        const gpu::Texture* colorTexture = nullptr;
        const gpu::Texture* opacityTexture = nullptr;
        std::map<std::tuple<bool, bool, bool>, const gpu::Program*> programs;  // If soft, in fog and in multiview.
    };

    int spriteOf(const ParticleEmitter& emitter);
    void listSources();
    void drawQuads(Drawing& drawing, std::size_t count);
    const gpu::Program& programOf(Sprite& sprite, bool soft);
    void bindSprite(Sprite& sprite);
    void pointAtQuad(std::size_t first);

    const Context& context_;
    DrawScene& scene_;
    const Lighting& lighting_;
    LightInAir light_;
    Stamp listed_ = 0;
    Stamp texturesBound_ = 0;
    std::vector<EmitterId> emitters_;
    std::vector<ParticleBatch::Source> sources_;  // One for each of those.
    std::vector<Sprite> sprites_;
    gpu::Texture styles_;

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
