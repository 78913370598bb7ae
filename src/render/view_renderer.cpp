#include "render/view_renderer.hpp"

#include <algorithm>
#include <limits>

#include "assets/images/pixel_source.hpp"
#include "render/common/device_class.hpp"
#include "scene/validation/validation.hpp"

namespace sconce::render {
namespace {

constexpr int kDefaultSamples = 4;
constexpr int kLeastDepthBits = 24;

// Shaders tone-map as they draw, so a display needs no float target. Blending and MSAA still average linear light.
gpu::TargetFormat formatFor(Output output, const Post& post, const gpu::Capabilities& gpu) {
    if (output != Output::Linear) return post.bloom > 0 ? gpu.linearFormat() : gpu::TargetFormat::Srgb8;
    if (!gpu.halfTargets) throw Error("this GPU cannot draw linear pictures: it lacks EXT_color_buffer_float");
    return gpu.floatTargets ? gpu::TargetFormat::Rgba32F : gpu::TargetFormat::Rgba16F;
}

// For bloom, the tone curve waits for the post stage.
Display displayFor(gpu::TargetFormat format, Display display) {
    constexpr float kBrightestShown = 48;  // Times white. One far brighter sample would make its pixel flicker.
    if (format == gpu::TargetFormat::Rgba32F) display.brightest = std::numeric_limits<float>::max();
    if (format == gpu::TargetFormat::Srgb8 || !display.enabled) return display;
    display.enabled = false;
    if (display.exposure > 0) display.brightest = std::min(display.brightest, kBrightestShown / display.exposure);
    return display;
}

RenderOptions chosenFor(const gpu::Capabilities& gpu, RenderOptions options) {
    options.msaa = std::clamp(options.msaa.value_or(kDefaultSamples), 1, gpu.maxSamplesOf(gpu::TargetFormat::Srgb8));
    options.anisotropy =
        std::clamp(options.anisotropy.value_or(anisotropyFor(classOfGpu(gpu.name))), 1, gpu.maxAnisotropy);
    options.terrainAnisotropy = std::clamp(options.terrainAnisotropy, 1, gpu.maxAnisotropy);
    options.shadowMaps = std::clamp(options.shadowMaps, 0, kMaxLampMaps);
    return options;
}

View seenBy(const Eye& eye, View view) {
    view.matrices = eye.matrices;
    return view;
}

}  // namespace

void ViewRenderer::Frame::drawPicture(gpu::Target* target) {
    triangles = passes.finish(finish.view, {static_cast<Mode>(finish.view.show), viewpoint, Casters::All, target},
                              finish.display);
}

ViewRenderer::ViewRenderer(GlLoader loader, const World& world, const RenderOptions& options)
    : world_(world), device_(loader), options_(chosenFor(device_.capabilities(), options)) {
    currentFrames();
    device_.endFrame();
}

FrameRenderer& ViewRenderer::currentFrames() {
    const world::State& world = world::State::of(world_);
    if (std::exchange(worldId_, world.id) == world.id && frames_) return *frames_;
    return frames_.emplace(Context{.device = device_,
                                   .shaders = shaders_,
                                   .world = world,
                                   .detail = options_.detail,
                                   .samples = samples(),
                                   .anisotropy = options_.anisotropy.value_or(1),
                                   .terrainAnisotropy = options_.terrainAnisotropy,
                                   .terrainDetail = options_.terrainDetail,
                                   .mayEncode = options_.borrowDepth && samples() == 1,
                                   .shadowMaps = options_.shadowMaps});
}

Change ViewRenderer::pendingChange(const View& view) const {
    const auto shown = shown_.find(view.id);
    const world::State& world = world::State::of(world_);
    // Once the world has been replaced, the passes refer to one that is gone.
    if (shown == shown_.end() || !frames_ || worldId_ != world.id) return Change::Moving;
    return shown->second.changeTo(view, world, frames_->changeWithTime(view), frames_->showsParticles(view));
}

Post ViewRenderer::postOf(const View& view, Output output) const {
    if (view.post) validate(*view.post);
    if (output == Output::Linear || view.show != Show::Final) return {};
    return view.post ? *view.post : world_.scene().post;
}

FrameStatistics ViewRenderer::drawFrame(const View& view, const Viewpoint& viewpoint, Output output,
                                        const std::function<void(Frame&)>& deliver) {
    if (view.size.x == 0 || view.size.y == 0) return {};
    const Post post = postOf(view, output);
    const gpu::TargetFormat format = formatFor(output, post, device_.capabilities());
    const bool changed = pendingChange(view) == Change::Moving;
    shown_.erase(view.id);
    device_.beginFrame();
    try {
        FrameRenderer& passes = currentFrames();
        Presenter& presenter = presenters_.try_emplace(view.id, device_, shaders_, hud_).first->second;
        Frame frame{{view, post}, passes, presenter, format, viewpoint};
        if (changed) frame.passes.markChanged(view);
        frame.finish.display = displayFor(format, frame.passes.begin(view, frame.viewpoint, output));
        frame.needs = frame.passes.needsOf(view, frame.viewpoint);
        deliver(frame);
        device_.endFrame();
        return {.triangles = frame.triangles, .drawCalls = device_.drawCalls()};
    } catch (...) {
        shaders_.setMultiview(false);
        frames_.reset();  // It may have followed only a part of the world's changes.
        throw;
    }
}

gpu::Target& ViewRenderer::drawIntoOwnTarget(Frame& frame) {
    gpu::Target& target = frame.presenter.begin(drawnSizeOf(frame.finish.view), frame.format,
                                                std::min(samples(), device_.capabilities().maxSamplesOf(frame.format)),
                                                frame.needs.copiesDepth);
    frame.drawPicture(&target);
    return target;
}

// Returns false, having drawn nothing, unless the picture would be the same as a copied one.
bool ViewRenderer::drawStraightInto(const Destination& destination, Frame& frame) {
    const View& view = frame.finish.view;
    if (!options_.borrowDepth || destination.opaque || frame.needs.copiesDepth || drawnSizeOf(view) != view.size ||
        changesPicture(frame.finish.post))
        return false;
    const gpu::HostFormat host = device_.formatOfHost(destination.framebuffer);
    if (host.depthBits < kLeastDepthBits || host.samples != samples()) return false;
    // Samples and blends must mix light, and not codes. In OpenGL, the host's own state says how it resolves.
    if (samples() > 1 && (!host.srgb || device_.capabilities().api == Api::Gl)) return false;
    if (!host.srgb && (frame.needs.blends || hasHud(view))) return false;

    device_.borrowHostFramebuffer(destination.framebuffer, host, destination.corner, view.size);
    frame.finish.display.encodes = !host.srgb;
    frame.drawPicture(nullptr);
    if (hasHud(view)) hud_.draw(*view.hud, view.size);
    device_.returnHostFramebuffer(destination.framebuffer);
    return true;
}

FrameStatistics ViewRenderer::draw(const View& view, const Destination& destination) {
    if (destination.depth && !view.matrices) throw Error("depth can be written only for a view that has matrices");
    return drawFrame(view, viewpointOf(view), Output::Adapting, [&](Frame& frame) {
        frame.needs.copiesDepth |= destination.depth;
        if (!drawStraightInto(destination, frame))
            frame.presenter.present(drawIntoOwnTarget(frame), frame.finish, frame.viewpoint, destination);
        shown_.emplace(view.id, ShownFrame(view, world::State::of(world_)));
    });
}

// Absent where each eye needs a drawing of its own.
std::optional<Viewpoint> ViewRenderer::viewpointForMultiview(const View& view, const std::array<Eye, 2>& eyes) {
    std::optional<Viewpoint> both =
        Viewpoint::around({viewpointOf(seenBy(eyes[0], view)), viewpointOf(seenBy(eyes[1], view))});
    if (!both || samples() > device_.capabilities().maxSamplesInMultiview || postOf(view, Output::Adapting).bloom > 0 ||
        eyes[0].destination.depth || eyes[1].destination.depth)
        return std::nullopt;
    device_.beginFrame();
    return currentFrames().needsReflections(view, *both) ? std::nullopt : both;
}

FrameStatistics ViewRenderer::drawStereo(const View& view, const std::array<Eye, 2>& eyes) {
    const std::optional<Viewpoint> both = viewpointForMultiview(view, eyes);
    if (!both) {
        const FrameStatistics left = draw(seenBy(eyes[0], view), eyes[0].destination);
        const FrameStatistics right = draw(seenBy(eyes[1], view), eyes[1].destination);
        return {left.triangles + right.triangles, left.drawCalls + right.drawCalls};
    }
    return drawFrame(seenBy(eyes[0], view), *both, Output::Adapting, [&](Frame& frame) {
        const gpu::StereoTarget& target = frame.presenter.beginStereo(drawnSizeOf(view), samples());
        shaders_.setMultiview(true);
        frame.drawPicture(nullptr);
        shaders_.setMultiview(false);
        frame.presenter.present(target, frame.finish, eyes);
    });
}

FrameStatistics ViewRenderer::drawToTexture(const View& view, int texture) {
    validateIndex(texture, world_.scene().textures.size(), "drawToTexture", "texture");
    require(hasPixels(world_.scene().textures[texture]), "drawToTexture",
            "the texture must have a pixel, to show until then");
    const FrameStatistics statistics = drawFrame(view, viewpointOf(view), Output::Adapting, [&](Frame& frame) {
        gpu::Target& picture = drawIntoOwnTarget(frame);
        // Making a target binds it, and the HUD is still to go into the picture.
        const gpu::Target& target = frame.passes.targetFor(texture, view.size);
        picture.bind();
        frame.presenter.composeInto(target, picture, frame.finish);
    });
    shown_.clear();  // Any view may show it.
    return statistics;
}

FrameStatistics ViewRenderer::drawOffscreen(const View& view, Output output,
                                            const std::function<void(const gpu::Target&)>& read) {
    return drawFrame(view, viewpointOf(view), output, [&](Frame& frame) {
        read(frame.presenter.compose(drawIntoOwnTarget(frame), frame.finish));
        device_.finish();
    });
}

void ViewRenderer::prepare(const View& view) {
    device_.beginFrame();
    currentFrames().expectPlay();
    device_.endFrame();
    drawFrame(view, viewpointOf(view), Output::Adapting, [&](Frame& frame) {
        frame.presenter.compose(drawIntoOwnTarget(frame), frame.finish);
        frame.passes.linkPrograms(view);
        frame.presenter.linkPrograms(frame.finish);
        hud_.prepare();
        device_.finish();
    });
}

}  // namespace sconce::render
