#include "sconce/renderer.hpp"

#include <algorithm>

#include "render/frame.hpp"
#include "render/hud/hud_painter.hpp"
#include "sconce/error.hpp"

namespace sconce {
namespace {

using render::Output;

constexpr int kDefaultSamples = 4;
constexpr int kDefaultAnisotropy = 8;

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

// In any perspective, z / w is a linear function of 1 / depth, and so one depth buffer is one of another.
glm::vec2 hostFromOwnDepth(const CameraMatrices& host, const glm::mat4& ownClipFromView) {
    const auto lineOf = [](const glm::dmat4& clipFromView, double unitsPerMetre) {
        const glm::dvec2 line(clipFromView[3].z / unitsPerMetre, -clipFromView[2].z);
        return line / (-2 * clipFromView[2].w) + glm::dvec2(0, 0.5);
    };
    const glm::dvec2 own = lineOf(ownClipFromView, 1);
    const glm::dvec2 hosts = lineOf(host.clipFromView, glm::length(glm::vec3(host.viewFromWorld[0])));
    const double scale = hosts.x / own.x;
    return {scale, hosts.y - own.y * scale};
}

}  // namespace

// What lasts as long as the OpenGL context. Only `frames_` goes with the world.
class Renderer::Implementation {
public:
    Implementation(GlLoader loader, const World& world, const RenderOptions& options)
        : world_(world), options_(options), device_(loader) {
        currentFrames();
        device_.endFrame();
    }

    FrameStatistics draw(const View& view, const Destination& destination) {
        return drawFrame(view, Output::Adapting, [&](gpu::Target& frame, const render::Viewpoint& viewpoint) {
            present(frame, view, viewpoint, destination);
        });
    }

    // Waits for the GPU, once `read` has had the picture.
    template <class Read>
    FrameStatistics drawOffscreen(const View& view, Output output, const Read& read) {
        return drawFrame(view, output, [&](const gpu::Target& frame, const render::Viewpoint&) {
            read(frame);
            device_.finish();
        });
    }

private:
    render::FrameRenderer& currentFrames() {
        const world::State& world = world::State::of(world_);
        if (std::exchange(worldId_, world.id) == world.id && frames_) return *frames_;
        const gpu::Capabilities& gpu = device_.capabilities();
        return frames_.emplace(render::Context{
            .device = device_,
            .shaders = shaders_,
            .world = world,
            .detail = options_.detail,
            .samples = samples_,
            .anisotropy = std::clamp(options_.anisotropy.value_or(kDefaultAnisotropy), 1, gpu.maxAnisotropy),
            .terrainAnisotropy = std::clamp(options_.terrainAnisotropy, 1, gpu.maxAnisotropy),
            .terrainDetail = options_.terrainDetail});
    }

    template <class Deliver>
    FrameStatistics drawFrame(const View& view, Output output, const Deliver& deliver) {
        render::Viewpoint viewpoint = viewpointOf(view);
        device_.beginFrame();
        const gpu::TargetFormat format = formatFor(output, device_.capabilities());
        const int samples = std::min(samples_, device_.capabilities().maxSamplesOf(format));
        gpu::Target& target = gpu::fitTarget(target_, {view.size, format, samples});
        std::size_t triangles = 0;
        try {
            triangles = currentFrames().draw(view, viewpoint, output, target);
        } catch (...) {
            frames_.reset();  // It may have followed only a part of the world's changes.
            throw;
        }
        if (view.hud != nullptr && output != Output::Linear) {
            (hud_ ? *hud_ : hud_.emplace(device_, shaders_)).draw(*view.hud, view.size);
        }
        target.resolve();
        deliver(target, viewpoint);
        device_.endFrame();
        return {.triangles = triangles, .drawCalls = device_.drawCalls()};
    }

    // A shader works for any framebuffer of the host, where a blit would depend on its format.
    void present(gpu::Target& frame, const View& view, const render::Viewpoint& viewpoint,
                 const Destination& destination) {
        if (destination.depth && !view.matrices) throw Error("depth can be written only for a view that has matrices");
        const gpu::Texture* depth = destination.depth ? &frame.copyDepth() : nullptr;
        const bool encodes = device_.bindHostFramebuffer(destination.framebuffer, destination.corner, view.size);

        const gpu::Program& program =
            shaders_.use("fullscreen.vert", "present.frag",
                         render::Features().add("ENCODE_SRGB", !encodes).add("WRITE_DEPTH", destination.depth));
        program.set("uFrame", frame.color(), gpu::kUnfiltered);
        if (depth != nullptr && view.matrices) {
            program.set("uDepth", *depth, gpu::kUnfiltered);
            program.set("uHostFromOwnDepth", hostFromOwnDepth(*view.matrices, viewpoint.clipFromView()));
        }
        device_.drawFullscreen({.depthTest = false, .depthWrite = destination.depth});
    }

    const World& world_;
    RenderOptions options_;
    gpu::Device device_;
    int samples_ = std::clamp(options_.msaa.value_or(kDefaultSamples), 1,
                              device_.capabilities().maxSamplesOf(gpu::TargetFormat::Srgb8));
    render::ShaderLibrary shaders_{device_};
    std::optional<gpu::Target> target_;
    std::optional<render::HudPainter> hud_;
    std::optional<render::FrameRenderer> frames_;
    Stamp worldId_ = 0;
};

TextureSupport queryTextureSupport(GlLoader loader) {
    const gpu::Capabilities gpu = gpu::queryCapabilities(loader);
    return {.s3tc = gpu.s3tc, .s3tcSrgb = gpu.s3tcSrgb, .rgtc = gpu.rgtc, .astc = gpu.astc};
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
    return *implementation_;
}

void Renderer::forgetContext() {
    const gpu::LostContext lost;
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
