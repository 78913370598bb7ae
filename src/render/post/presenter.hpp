#pragma once

#include "render/common/context.hpp"
#include "render/hud/hud_painter.hpp"

namespace sconce::render {

/// In pixels, at the view's scale.
glm::ivec2 drawnSizeOf(const View& view);
bool hasHud(const View& view);

/// The way of a picture that is not drawn straight into its destination: a target of its own, the HUD, and a copy.
class Presenter {
public:
    Presenter(gpu::Device& device, ShaderLibrary& shaders) : device_(device), shaders_(shaders) {}

    /// Binds and clears a target for the world.
    gpu::Target& begin(const glm::ivec2& size, gpu::TargetFormat format, int samples, bool copiesDepth);

    // Each of these takes that target, once the world is in it.
    /// Leaves the destination bound.
    void present(gpu::Target& frame, const View& view, const Viewpoint& viewpoint, const Destination& destination);
    /// Returns a target that holds what the destination would.
    const gpu::Target& compose(gpu::Target& frame, const View& view);

    /// Those of a HUD and of the copy to the host, which a frame off screen does not use.
    void linkPrograms();
    /// Over what is bound, if the view has one.
    void drawHud(const View& view);

private:
    const gpu::Texture* addHud(const gpu::Target& frame, const View& view);
    const gpu::Program& useCopy(const gpu::Target& frame, const View& view, const gpu::Texture* hud, Features features);

    gpu::Device& device_;
    ShaderLibrary& shaders_;
    // Frames change between these two as water and particles come into view, so both are kept.
    std::optional<gpu::Target> onTile_, inMemory_;
    std::optional<gpu::Target> hudLayer_, composed_;  // For a picture that is stretched.
    std::optional<HudPainter> hud_;
};

}  // namespace sconce::render
