#include "sconce/renderer.hpp"

#include <algorithm>
#include <limits>

#include "core/checks.hpp"
#include "render/common/device_class.hpp"
#include "render/frame.hpp"
#include "render/post/presenter.hpp"
#include "render/post/shown_frame.hpp"

namespace sconce {
namespace {

using render::Output;

constexpr int kDefaultSamples = 4;
constexpr int kLeastDepthBits = 24;

// Shaders tone-map as they draw, so a display needs no float target. Blending and MSAA still average linear light.
gpu::TargetFormat formatFor(Output output, const gpu::Capabilities& gpu) {
    if (output != Output::Linear) return gpu::TargetFormat::Srgb8;
    if (!gpu.halfTargets) throw Error("this GPU cannot draw linear pictures: it lacks EXT_color_buffer_float");
    return gpu.floatTargets ? gpu::TargetFormat::Rgba32F : gpu::TargetFormat::Rgba16F;
}

render::Viewpoint viewpointOf(const View& view) {
    if (view.size.x < 1 || view.size.y < 1) throw Error("a view must be at least one pixel wide and high");
    require(view.scale > 0 && view.scale <= 1, "View::scale", "it must be above 0, and at most 1");
    const float aspect = static_cast<float>(view.size.x) / static_cast<float>(view.size.y);
    render::Viewpoint viewpoint =
        view.matrices ? render::Viewpoint::fromMatrices(view.matrices->viewFromWorld, view.matrices->clipFromView)
                      : render::Viewpoint::perspective(view.camera, aspect);
    viewpoint.setRows(render::drawnSizeOf(view).y);
    return viewpoint;
}

RenderOptions chosenFor(const gpu::Capabilities& gpu, RenderOptions options) {
    options.msaa = std::clamp(options.msaa.value_or(kDefaultSamples), 1, gpu.maxSamplesOf(gpu::TargetFormat::Srgb8));
    const int usual = render::anisotropyFor(render::classOfGpu(gpu.name));
    options.anisotropy = std::clamp(options.anisotropy.value_or(usual), 1, gpu.maxAnisotropy);
    options.terrainAnisotropy = std::clamp(options.terrainAnisotropy, 1, gpu.maxAnisotropy);
    return options;
}

}  // namespace

// What lasts as long as the OpenGL context. Only `frames_` goes with the world.
class Renderer::Implementation {
public:
    Implementation(GlLoader loader, const World& world, const RenderOptions& options)
        : world_(world), device_(loader), options_(chosenFor(device_.capabilities(), options)) {
        currentFrames();
        device_.endFrame();
    }

    const RenderOptions& options() const { return options_; }
    render::ShaderLibrary& shaders() { return shaders_; }

    Change pendingChange(const View& view) const {
        if (!shown_ || !frames_) return Change::Moving;
        return shown_->changeTo(view, world::State::of(world_), frames_->changeWithTime());
    }

    FrameStatistics draw(const View& view, const Destination& destination) {
        if (destination.depth && !view.matrices) throw Error("depth can be written only for a view that has matrices");
        const FrameStatistics statistics = drawFrame(view, Output::Adapting, [&](Frame& frame) {
            frame.needs.copiesDepth |= destination.depth;
            frame.needs.blends |= render::hasHud(view);
            if (!drawStraightInto(destination, frame))
                presenter_.present(drawIntoOwnTarget(frame), view, frame.viewpoint, destination);
        });
        shown_.emplace(view, world::State::of(world_));
        return statistics;
    }

    void prepare(const View& view) {
        currentFrames().expectPlay();
        drawOffscreen(view, Output::Adapting, [&](const gpu::Target&) {
            frames_->linkPrograms(static_cast<render::Mode>(view.show));
            presenter_.linkPrograms();
        });
    }

    // Waits for the GPU, once `read` has had the picture.
    template <class Read>
    FrameStatistics drawOffscreen(const View& view, Output output, const Read& read) {
        return drawFrame(view, output, [&](Frame& frame) {
            read(presenter_.compose(drawIntoOwnTarget(frame), view));
            device_.finish();
        });
    }

private:
    // One that is ready for its picture to be drawn.
    struct Frame {
        const View& view;
        render::FrameRenderer& passes;
        gpu::TargetFormat format;
        render::Viewpoint viewpoint;
        render::Display display;
        render::TargetNeeds needs;
        std::size_t triangles = 0;

        render::Mode mode() const { return static_cast<render::Mode>(view.show); }
        void drawPicture(gpu::Target* target) {
            triangles = passes.finish({mode(), viewpoint, render::Casters::All, target}, display);
        }
    };

    int samples() const { return options_.msaa.value_or(1); }

    render::FrameRenderer& currentFrames() {
        const world::State& world = world::State::of(world_);
        if (std::exchange(worldId_, world.id) == world.id && frames_) return *frames_;
        return frames_.emplace(render::Context{.device = device_,
                                               .shaders = shaders_,
                                               .world = world,
                                               .detail = options_.detail,
                                               .samples = samples(),
                                               .anisotropy = options_.anisotropy.value_or(1),
                                               .terrainAnisotropy = options_.terrainAnisotropy,
                                               .terrainDetail = options_.terrainDetail,
                                               .mayEncode = options_.borrowDepth && samples() == 1});
    }

    template <class Deliver>
    FrameStatistics drawFrame(const View& view, Output output, const Deliver& deliver) {
        const render::Viewpoint viewpoint = viewpointOf(view);
        const gpu::TargetFormat format = formatFor(output, device_.capabilities());
        const bool changed = pendingChange(view) == Change::Moving;
        shown_.reset();
        device_.beginFrame();
        try {
            Frame frame{view, currentFrames(), format, viewpoint};
            if (changed) frame.passes.markChanged();
            frame.display = frame.passes.begin(view, frame.viewpoint, output);
            frame.needs = frame.passes.needsOf(frame.mode(), frame.viewpoint);
            deliver(frame);
            device_.endFrame();
            return {.triangles = frame.triangles, .drawCalls = device_.drawCalls()};
        } catch (...) {
            frames_.reset();  // It may have followed only a part of the world's changes.
            throw;
        }
    }

    gpu::Target& drawIntoOwnTarget(Frame& frame) {
        if (frame.format == gpu::TargetFormat::Rgba32F) frame.display.brightest = std::numeric_limits<float>::max();
        gpu::Target& target = presenter_.begin(render::drawnSizeOf(frame.view), frame.format,
                                               std::min(samples(), device_.capabilities().maxSamplesOf(frame.format)),
                                               frame.needs.copiesDepth);
        frame.drawPicture(&target);
        return target;
    }

    // Returns false, having drawn nothing, unless the picture would be the same as a copied one.
    bool drawStraightInto(const Destination& destination, Frame& frame) {
        const View& view = frame.view;
        if (!options_.borrowDepth || frame.needs.copiesDepth || render::drawnSizeOf(view) != view.size) return false;
        const gpu::HostFormat host = device_.formatOfHost(destination.framebuffer);
        if (host.depthBits < kLeastDepthBits || host.samples != samples()) return false;
        // Samples and blends must mix light, and not codes. In OpenGL, the host's own state says how it resolves.
        if (samples() > 1 && (!host.srgb || device_.capabilities().api == Api::Gl)) return false;
        if (!host.srgb && frame.needs.blends) return false;

        device_.borrowHostFramebuffer(destination.framebuffer, host, destination.corner, view.size);
        frame.display.encodes = !host.srgb;
        frame.drawPicture(nullptr);
        presenter_.drawHud(view);
        device_.returnHostFramebuffer(destination.framebuffer);
        return true;
    }

    const World& world_;
    gpu::Device device_;
    RenderOptions options_;
    render::ShaderLibrary shaders_{device_};
    render::Presenter presenter_{device_, shaders_};
    std::optional<render::FrameRenderer> frames_;
    Stamp worldId_ = 0;
    std::optional<render::ShownFrame> shown_;  // Absent unless the last drawing was for a destination.
};

TextureSupport queryTextureSupport(GlLoader loader) {
    const gpu::Capabilities gpu = gpu::queryCapabilities(loader);
    return {.s3tc = gpu.s3tc, .s3tcSrgb = gpu.s3tcSrgb, .rgtc = gpu.rgtc, .astc = gpu.astc, .etc2 = gpu.etc2};
}

DeviceClass queryDeviceClass(GlLoader loader) {
    return render::classOfGpu(gpu::queryCapabilities(loader).name);
}

Renderer::Renderer(GlLoader loader, const World& world, const RenderOptions& options)
    : loader_(loader), world_(&world), options_(options) {
    if (!(options.terrainDetail > 0 && options.terrainDetail <= 1))
        throw Error("RenderOptions::terrainDetail", "it must be above 0, and at most 1");
    rebuilt();
}

Renderer::~Renderer() = default;
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;

Renderer::Implementation& Renderer::rebuilt() {
    if (!implementation_) implementation_ = std::make_unique<Implementation>(loader_, *world_, options_);
    implementation_->shaders().keepIn(programs_);
    return *implementation_;
}

void Renderer::forgetContext() {
    const gpu::LostContext lost;
    implementation_.reset();
}

RenderOptions Renderer::options() {
    return rebuilt().options();
}

void Renderer::prepare(const View& view) {
    rebuilt().prepare(view);
}

Change Renderer::pendingChange(const View& view) const {
    return implementation_ ? implementation_->pendingChange(view) : Change::Moving;
}

FrameStatistics Renderer::draw(const View& view, const Destination& destination) {
    return rebuilt().draw(view, destination);
}

FrameStatistics Renderer::drawOffscreen(const View& view) {
    return rebuilt().drawOffscreen(view, Output::Adapting, [](const gpu::Target&) {});
}

ByteImage Renderer::capture(const View& view) {
    ByteImage image;
    rebuilt().drawOffscreen(view, Output::Settled, [&](const gpu::Target& frame) { frame.read(image); });
    for (BytePixel& pixel : image.pixels) pixel.a = 255;
    return image;
}

HdrImage Renderer::captureLinear(const View& view) {
    View plain = view;
    plain.hud = nullptr;
    plain.scale = 1;
    HdrImage image;
    rebuilt().drawOffscreen(plain, Output::Linear, [&](const gpu::Target& frame) { frame.read(image); });
    return image;
}

}  // namespace sconce
