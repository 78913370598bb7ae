#include "gpu/target.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>

#include <fmt/core.h>
#include <glad/gl.h>
#ifdef __EMSCRIPTEN__
#include <emscripten/em_js.h>
#endif

#include "core/pixel_format.hpp"
#include "sconce/error.hpp"

#ifdef __EMSCRIPTEN__
// WebGL has this in place of mapping, and no loader offers it.
extern "C" void emscripten_glGetBufferSubData(GLenum target, GLintptr offset, GLsizeiptr size, void* data);

// Emscripten binds neither of these extensions.
// clang-format off
EM_JS(void, sconceAttachEyes, (unsigned attachment, unsigned texture, int samples), {
    if (samples > 1) {
        GLctx.getExtension('OCULUS_multiview').framebufferTextureMultisampleMultiviewOVR(
            GLctx.DRAW_FRAMEBUFFER, attachment, GL.textures[texture], 0, samples, 0, 2);
    } else {
        GLctx.getExtension('OVR_multiview2').framebufferTextureMultiviewOVR(
            GLctx.DRAW_FRAMEBUFFER, attachment, GL.textures[texture], 0, 0, 2);
    }
})
// clang-format on
#endif

namespace sconce::gpu {
namespace {

Handle bindNewFramebuffer() {
    Handle handle = Handle::generate(glGenFramebuffers, [](GLuint name) { glDeleteFramebuffers(1, &name); });
    glBindFramebuffer(GL_FRAMEBUFFER, handle.name());
    return handle;
}

Handle attachRenderbuffer(GLenum attachment, GLenum format, const Target::Layout& layout, bool onTile = false) {
    Handle handle = Handle::generate(glGenRenderbuffers, [](GLuint name) { glDeleteRenderbuffers(1, &name); });
    glBindRenderbuffer(GL_RENDERBUFFER, handle.name());
    const auto store = onTile ? glRenderbufferStorageMultisampleEXT : glRenderbufferStorageMultisample;
    store(GL_RENDERBUFFER, layout.samples > 1 ? layout.samples : 0, format, layout.size.x, layout.size.y);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, handle.name());
    return handle;
}

Handle bindNewDepthFramebuffer() {
    Handle handle = bindNewFramebuffer();
    const GLenum none = GL_NONE;
    glDrawBuffers(1, &none);
    glReadBuffer(none);
    return handle;
}

void blit(const Handle& from, const Handle& to, const glm::ivec2& size, GLbitfield buffers) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from.name());
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to.name());
    glBlitFramebuffer(0, 0, size.x, size.y, 0, 0, size.x, size.y, buffers, GL_NEAREST);
}

void requireComplete(const glm::ivec2& size, int samples) {
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return;
    throw Error(fmt::format("this GPU cannot draw {}x{} pixels at {} samples each", size.x, size.y, samples));
}

template <class Pixel>
void turnOver(Image<Pixel>& image) {
    for (int y = 0; y < image.height / 2; ++y)
        std::swap_ranges(&image.at(0, y), &image.at(0, y) + image.width, &image.at(0, image.height - 1 - y));
}

template <class Pixel>
void readPixels(const Handle& framebuffer, const glm::ivec2& size, GLenum type, Image<Pixel>& image) {
    if (image.width != size.x || image.height != size.y) image = Image<Pixel>(size.x, size.y);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer.name());
    glReadPixels(0, 0, size.x, size.y, GL_RGBA, type, image.pixels.data());
    turnOver(image);
}

void readPackBuffer(void* bytes, GLsizeiptr count) {
#ifdef __EMSCRIPTEN__
    emscripten_glGetBufferSubData(GL_PIXEL_PACK_BUFFER, 0, count, bytes);
#else
    const void* mapped = glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, count, GL_MAP_READ_BIT);
    if (mapped == nullptr) throw Error("the GPU is out of memory");
    std::memcpy(bytes, mapped, count);
    glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
#endif
}

void attachEyes(GLenum attachment, const Texture& layers, int samples) {
#ifdef __EMSCRIPTEN__
    sconceAttachEyes(attachment, layers.name(), samples);
#else
    if (samples == 1) return glFramebufferTextureMultiviewOVR(GL_DRAW_FRAMEBUFFER, attachment, layers.name(), 0, 0, 2);
    glFramebufferTextureMultisampleMultiviewOVR(GL_DRAW_FRAMEBUFFER, attachment, layers.name(), 0, samples, 0, 2);
#endif
}

void deleteFence(void* fence) {
    if (!LostContext::active()) glDeleteSync(static_cast<GLsync>(fence));
}

}  // namespace

void invalidate(std::initializer_list<unsigned> attachments) {
    if (glInvalidateFramebuffer != nullptr)
        glInvalidateFramebuffer(GL_FRAMEBUFFER, static_cast<GLsizei>(attachments.size()), attachments.begin());
}

Target::Target(const Layout& layout)
    : layout_(layout), color_(Texture::forColorTarget(layout.size, layout.format)), drawn_(bindNewFramebuffer()) {
    if (layout.resolvesOnTile) {
        if (layout.hasDepth) depth_ = attachRenderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, layout, true);
        glFramebufferTexture2DMultisampleEXT(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, color_.name(), 0,
                                             layout.samples);
        // The extension does not promise every format.
        if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return;
    }
    if (layout.hasDepth) depth_ = attachRenderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, layout);
    if (layout.samples > 1) {
        colorSamples_ = attachRenderbuffer(GL_COLOR_ATTACHMENT0, internalFormatOf(layout.format), layout);
        requireComplete(layout.size, layout.samples);
        resolved_ = bindNewFramebuffer();
    }
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, color_.name(), 0);
    requireComplete(layout.size, layout.samples);
}

void Target::bind() const {
    glBindFramebuffer(GL_FRAMEBUFFER, drawn_.name());
    glViewport(0, 0, layout_.size.x, layout_.size.y);
}

void Target::bindToReplace() const {
    bind();
    invalidate({GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT});
}

const Texture& Target::copyDepth() {
    assert(layout_.hasDepth && !layout_.resolvesOnTile);
    if (!depthCopy_) {
        depthCopy_ = Texture::forDepthTarget(layout_.size);
        depthCopyFramebuffer_ = bindNewDepthFramebuffer();
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depthCopy_.name(), 0);
        requireComplete(layout_.size, 1);
    }
    blit(drawn_, depthCopyFramebuffer_, layout_.size, GL_DEPTH_BUFFER_BIT);
    bind();
    return depthCopy_;
}

// Depth goes before the blit, since that is where a tiled GPU ends the pass and would store it.
void Target::resolve() const {
    glBindFramebuffer(GL_FRAMEBUFFER, drawn_.name());
    if (layout_.hasDepth) invalidate({GL_DEPTH_ATTACHMENT});
    if (resolved_.name() == 0) return;
    blit(drawn_, resolved_, layout_.size, GL_COLOR_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, drawn_.name());
    invalidate({GL_COLOR_ATTACHMENT0});
}

void Target::read(ByteImage& image) const {
    readPixels(result(), layout_.size, GL_UNSIGNED_BYTE, image);
}

void Target::read(HdrImage& image) const {
    readPixels(result(), layout_.size, GL_FLOAT, image);
}

Readback::Readback(const Target& target)
    : size_(target.layout().size),
      buffer_(Handle::generate(glGenBuffers, [](GLuint name) { glDeleteBuffers(1, &name); })),
      fence_(nullptr, deleteFence) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target.result().name());
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.name());
    glBufferData(GL_PIXEL_PACK_BUFFER, static_cast<GLsizeiptr>(byteCount(PixelFormat::Rgba8, size_.x, size_.y)),
                 nullptr, GL_STREAM_READ);
    glReadPixels(0, 0, size_.x, size_.y, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    fence_.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    glFlush();  // Or a host that never swaps might never let the fence be passed.
}

std::optional<ByteImage> Readback::poll() const {
    GLint status = GL_UNSIGNALED;
    glGetSynciv(static_cast<GLsync>(fence_.get()), GL_SYNC_STATUS, 1, nullptr, &status);
    if (status != GL_SIGNALED) return std::nullopt;
    ByteImage image(size_.x, size_.y);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.name());
    readPackBuffer(image.pixels.data(), static_cast<GLsizeiptr>(byteCount(PixelFormat::Rgba8, size_.x, size_.y)));
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    turnOver(image);
    return image;
}

StereoTarget::StereoTarget(const glm::ivec2& size, int samples)
    : size_(size),
      color_(Texture::forEyes(size)),
      depth_(Texture::forDepthLayers(size, 2)),
      framebuffer_(bindNewFramebuffer()) {
    attachEyes(GL_COLOR_ATTACHMENT0, color_, samples);
    attachEyes(GL_DEPTH_ATTACHMENT, depth_, samples);
    requireComplete(size, samples);
}

void StereoTarget::bind() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    glViewport(0, 0, size_.x, size_.y);
}

void StereoTarget::resolve() const {
    bind();
    invalidate({GL_DEPTH_ATTACHMENT});
}

ShadowTarget::ShadowTarget(int side, int layers, bool tinted)
    : side_(side),
      layers_(layers),
      depth_(Texture::forDepthLayers(glm::ivec2(side), layers)),
      framebuffer_(bindNewDepthFramebuffer()) {
    bind(0);
    requireComplete(glm::ivec2(side), 1);
    if (!tinted) return;
    const PackedTexture blank{PixelFormat::Rgba8, true, side, side, {Bytes(byteCount(PixelFormat::Rgba8, side, side))}};
    tint_ = Texture::forLayers(std::vector(layers, blank));
    tintFramebuffer_ = bindNewFramebuffer();
    bind(0, Attachments::DepthAndTint);
    requireComplete(glm::ivec2(side), 1);
}

void ShadowTarget::bind(int layer, Attachments attachments) const {
    const bool withTint = attachments == Attachments::DepthAndTint;
    assert(layer >= 0 && layer < layers_ && (tint_ || !withTint));
    glBindFramebuffer(GL_FRAMEBUFFER, (withTint ? tintFramebuffer_ : framebuffer_).name());
    if (withTint) glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, tint_.name(), 0, layer);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth_.name(), 0, layer);
    glViewport(0, 0, side_, side_);
}

void ShadowTarget::bindCopy(int layer, const ShadowTarget& source) const {
    assert(source.side_ == side_);
    source.bind(layer);
    bind(layer);
    blit(source.framebuffer_, framebuffer_, glm::ivec2(side_), GL_DEPTH_BUFFER_BIT);
    bind(layer);
}

}  // namespace sconce::gpu
