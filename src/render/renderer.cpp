#include "sconce/renderer.hpp"

#include "render/common/device_class.hpp"
#include "render/view_renderer.hpp"

namespace sconce {

using render::Output;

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

render::ViewRenderer& Renderer::rebuilt() {
    if (!implementation_) implementation_ = std::make_unique<render::ViewRenderer>(loader_, *world_, options_);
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

FrameStatistics Renderer::drawStereo(const View& view, const std::array<Eye, 2>& eyes) {
    return rebuilt().drawStereo(view, eyes);
}

FrameStatistics Renderer::drawToTexture(const View& view, int texture) {
    return rebuilt().drawToTexture(view, texture);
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
