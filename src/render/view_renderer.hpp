#pragma once

#include "render/frame.hpp"
#include "render/post/presenter.hpp"
#include "render/post/shown_frame.hpp"

namespace sconce::render {

/// Gives each view's picture its target, and takes it to where it is wanted. It lasts as long as the OpenGL context,
/// and only its `FrameRenderer` goes with the world. The functions are those of `Renderer`.
class ViewRenderer {
public:
    ViewRenderer(GlLoader loader, const World& world, const RenderOptions& options);

    const RenderOptions& options() const { return options_; }
    ShaderLibrary& shaders() { return shaders_; }

    Change pendingChange(const View& view) const;
    void prepare(const View& view);
    FrameStatistics draw(const View& view, const Destination& destination);
    FrameStatistics drawStereo(const View& view, const std::array<Eye, 2>& eyes);
    FrameStatistics drawToTexture(const View& view, int texture);
    /// Waits for the GPU, once `read` has had the picture.
    FrameStatistics drawOffscreen(const View& view, Output output, const std::function<void(const gpu::Target&)>& read);

private:
    // One that is ready for its picture to be drawn.
    struct Frame {
        Finish finish;
        FrameRenderer& passes;
        Presenter& presenter;
        gpu::TargetFormat format;
        Viewpoint viewpoint;
        TargetNeeds needs;
        std::size_t triangles = 0;

        void drawPicture(gpu::Target* target);
    };

    int samples() const { return options_.msaa.value_or(1); }
    FrameRenderer& currentFrames();
    Post postOf(const View& view, Output output) const;
    FrameStatistics drawFrame(const View& view, const Viewpoint& viewpoint, Output output,
                              const std::function<void(Frame&)>& deliver);
    gpu::Target& drawIntoOwnTarget(Frame& frame);
    bool drawStraightInto(const Destination& destination, Frame& frame);
    std::optional<Viewpoint> viewpointForMultiview(const View& view, const std::array<Eye, 2>& eyes);

    const World& world_;
    gpu::Device device_;
    RenderOptions options_;
    ShaderLibrary shaders_{device_};
    HudPainter hud_{device_, shaders_};
    std::optional<FrameRenderer> frames_;
    Stamp worldId_ = 0;
    // By the views' numbers.
    std::map<int, Presenter> presenters_;
    std::map<int, ShownFrame> shown_;  // Only where the last drawing was for a destination.
};

}  // namespace sconce::render
