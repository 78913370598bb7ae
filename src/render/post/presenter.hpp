#pragma once

#include "render/common/view_geometry.hpp"
#include "render/hud/hud_painter.hpp"
#include "render/post/post_stage.hpp"

namespace sconce::render {

bool hasHud(const View& view);

/// How a view's picture is to be finished.
struct Finish {
    const View& view;
    Post post;
    Display display;  ///< As the world was drawn. Unless it is `enabled`, the post stage tone-maps.
};

/// The way of one view's picture, where it is not drawn straight into its destination: a target of its own, the post
/// stage, the HUD, and a copy.
class Presenter {
public:
    Presenter(gpu::Device& device, ShaderLibrary& shaders, HudPainter& hud)
        : device_(device), shaders_(shaders), hud_(hud), post_(device, shaders) {}

    /// Each binds and clears a target for the world.
    gpu::Target& begin(const glm::ivec2& size, gpu::TargetFormat format, int samples, bool copiesDepth);
    const gpu::StereoTarget& beginStereo(const glm::ivec2& size, int samples);

    // Each of these takes that target, once the world is in it.
    /// Leaves the destination bound.
    void present(gpu::Target& frame, const Finish& finish, const Viewpoint& viewpoint, const Destination& destination);
    void present(const gpu::StereoTarget& frame, const Finish& finish, const std::array<Eye, 2>& eyes);
    /// Returns a target that holds what the destination would.
    const gpu::Target& compose(gpu::Target& frame, const Finish& finish);
    /// With its top row first and with mips, as a material's maps are.
    void composeInto(const gpu::Target& texture, gpu::Target& frame, const Finish& finish);

    /// Those of the copy to the host, which a frame off screen does not use.
    void linkPrograms(const Finish& finish);

private:
    const gpu::Texture* endFrame(const gpu::Target& frame, const Finish& finish);
    const gpu::Texture* drawHudLayer(const View& view);
    const gpu::Program& useCopy(const gpu::Texture& frame, const Finish& finish, const gpu::Texture* hud,
                                Features features);

    gpu::Device& device_;
    ShaderLibrary& shaders_;
    HudPainter& hud_;
    PostStage post_;
    // Frames change between these two as water and particles come into view, so both are kept.
    std::optional<gpu::Target> onTile_, inMemory_;
    std::optional<gpu::StereoTarget> stereo_;
    std::optional<gpu::Target> hudLayer_, composed_;  // For a picture that the copy changes.
};

}  // namespace sconce::render
