#include "sconce/renderer.hpp"

#include <algorithm>
#include <limits>

#include "render/drop_shadows/drop_shadow_pass.hpp"
#include "render/hud/hud_painter.hpp"
#include "render/lighting/lighting.hpp"
#include "render/meshes/mesh_pass.hpp"
#include "render/particles/particle_pass.hpp"
#include "render/post/exposure.hpp"
#include "render/post/presenter.hpp"
#include "render/probes/probe_pass.hpp"
#include "render/sky/sky_pass.hpp"
#include "render/terrain/terrain_pass.hpp"
#include "render/water/water_pass.hpp"

namespace sconce {
namespace {

enum class Output {
    Adapting,  // For a display, with an exposure that follows the frames before.
    Settled,   // For a display, on its own.
    Linear,
};

render::Context makeContext(gpu::Device& device, render::ShaderLibrary& shaders, const world::State& world,
                            const RenderOptions& options) {
    const gpu::Capabilities& gpu = device.capabilities();
    return {.device = device,
            .shaders = shaders,
            .world = world,
            .detail = options.detail,
            .samples =
                std::clamp(options.msaa.value_or(gpu.software ? 1 : 4), 1, gpu.maxSamplesOf(gpu::TargetFormat::Srgb8)),
            .anisotropy = std::clamp(options.anisotropy.value_or(gpu.software ? 1 : 8), 1, gpu.maxAnisotropy)};
}

// Shaders tone-map as they draw, so a display needs no float target. Blending and MSAA still average linear light.
gpu::TargetFormat formatFor(Output output, const gpu::Capabilities& gpu) {
    if (output != Output::Linear) return gpu::TargetFormat::Srgb8;
    if (!gpu.halfTargets) throw Error("this GPU cannot draw linear pictures: it lacks EXT_color_buffer_float");
    return gpu.floatTargets ? gpu::TargetFormat::Rgba32F : gpu::TargetFormat::Rgba16F;
}

render::Viewpoint viewpointOf(const View& view) {
    if (view.size.x < 1 || view.size.y < 1) throw Error("a view must be at least one pixel wide and high");
    const float aspect = static_cast<float>(view.size.x) / static_cast<float>(view.size.y);
    render::Viewpoint viewpoint =
        view.matrices ? render::Viewpoint::fromMatrices(view.matrices->viewFromWorld, view.matrices->clipFromView)
                      : render::Viewpoint::perspective(view.camera, aspect);
    viewpoint.setRows(view.size.y);
    return viewpoint;
}

}  // namespace

class Renderer::Implementation {
public:
    Implementation(GlLoader loader, const world::State& world, const RenderOptions& options)
        : device_(loader), context_(makeContext(device_, shaders_, world, options)), worldSerial_(world.id) {
        passes_.add(std::make_unique<render::MeshPass>(context_));
        auto sunken = world.scene.water ? std::make_unique<render::SunkenObjects>(*world.scene.water) : nullptr;
        auto water = sunken ? std::make_unique<render::WaterPass>(context_, *sunken) : nullptr;
        if (sunken) passes_.add(std::move(sunken));
        if (world.scene.terrain) passes_.add(std::make_unique<render::TerrainPass>(context_));
        if (!world.baked().lightmaps.empty()) passes_.add(std::make_unique<render::DropShadowPass>(context_));
        if (water) passes_.add(std::move(water));
        passes_.add(std::make_unique<render::ProbePass>(context_));
        passes_.add(std::make_unique<render::SkyPass>(context_));
        passes_.add(std::make_unique<render::ParticlePass>(context_));
        device_.endFrame();
    }

    std::uint64_t worldSerial() const { return worldSerial_; }

    FrameStatistics draw(const View& view, const Destination& destination) {
        render::Viewpoint viewpoint = viewpointOf(view);
        presenter_.present(drawFrame(view, viewpoint, Output::Adapting), view, viewpoint, destination);
        return endFrame();
    }

    // Waits for the GPU, once `read` has had the picture.
    template <class Read>
    FrameStatistics drawOffscreen(const View& view, Output output, const Read& read) {
        render::Viewpoint viewpoint = viewpointOf(view);
        read(drawFrame(view, viewpoint, output));
        device_.finish();
        return endFrame();
    }

private:
    gpu::Target& drawFrame(const View& view, render::Viewpoint& viewpoint, Output output) {
        const auto mode = static_cast<render::Mode>(view.show);

        device_.beginFrame();
        lighting_.bindBlock();
        passes_.update();
        passes_.fitDepth(viewpoint);
        render::Display display{.enabled = output != Output::Linear};
        if (render::isLit(mode)) lighting_.update(viewpoint, passes_);
        passes_.prepare(mode, viewpoint, lighting_);
        if (render::isLit(mode) && display.enabled) display = displayFor(view, viewpoint, output);

        const gpu::TargetFormat format = formatFor(output, device_.capabilities());
        if (format == gpu::TargetFormat::Rgba32F) display.brightest = std::numeric_limits<float>::max();
        const int samples = std::min(context_.samples, device_.capabilities().maxSamplesOf(format));
        const gpu::Target::Layout layout{view.size, format, samples};
        if (!target_ || target_->layout() != layout) target_.emplace(layout);
        target_->bind();
        triangles_ = passes_.draw(mode, viewpoint, lighting_, display, &*target_);
        if (view.hud != nullptr && display.enabled) drawHud(*view.hud, view.size);
        target_->resolve();
        return *target_;
    }

    FrameStatistics endFrame() {
        device_.endFrame();
        return {.triangles = triangles_, .drawCalls = device_.drawCalls()};
    }

    void drawHud(const Hud& hud, const glm::ivec2& size) {
        if (!hudPainter_) hudPainter_.emplace(context_);
        hudPainter_->draw(hud, size);
    }

    render::Display displayFor(const View& view, const render::Viewpoint& viewpoint, Output output) {
        if (const std::optional<float> fixed = view.exposure ? view.exposure : context_.world.scene.exposure)
            return {.enabled = true, .exposure = *fixed};
        return meter_.displayFor(viewpoint, passes_, lighting_, output == Output::Settled);
    }

    gpu::Device device_;
    render::ShaderLibrary shaders_{device_};
    render::Context context_;
    std::uint64_t worldSerial_;
    render::Passes passes_{context_};
    render::Lighting lighting_{context_};
    render::ExposureMeter meter_{context_.world};
    std::optional<render::HudPainter> hudPainter_;
    std::optional<gpu::Target> target_;
    render::Presenter presenter_{context_};
    std::size_t triangles_ = 0;
};

TextureSupport queryTextureSupport(GlLoader loader) {
    const gpu::Capabilities gpu = gpu::queryCapabilities(loader);
    return {.s3tc = gpu.s3tc, .s3tcSrgb = gpu.s3tcSrgb, .rgtc = gpu.rgtc, .astc = gpu.astc};
}

Renderer::Renderer(GlLoader loader, const World& world, const RenderOptions& options)
    : loader_(loader), world_(&world), options_(options) {
    rebuilt();
}

Renderer::~Renderer() = default;
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;

Renderer::Implementation& Renderer::rebuilt() {
    if (implementation_ && implementation_->worldSerial() != world::State::of(*world_).id) implementation_.reset();
    if (!implementation_)
        implementation_ = std::make_unique<Implementation>(loader_, world::State::of(*world_), options_);
    return *implementation_;
}

void Renderer::forgetContext() {
    const gpu::Forgetting forgetting;
    implementation_.reset();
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
    HdrImage image;
    rebuilt().drawOffscreen(view, Output::Linear, [&](const gpu::Target& frame) { frame.read(image); });
    return image;
}

}  // namespace sconce
