#include "gpu/device.hpp"

#include <algorithm>
#include <cassert>

#include <fmt/core.h>
#include <glad/gl.h>

#include "gpu/target.hpp"
#include "sconce/error.hpp"

namespace sconce::gpu {
namespace {

void enable(GLenum feature, bool enabled) {
    (enabled ? glEnable : glDisable)(feature);
}

GLint wrapMode(Edge edge) {
    return edge == Edge::Repeat ? GL_REPEAT : edge == Edge::Mirror ? GL_MIRRORED_REPEAT : GL_CLAMP_TO_EDGE;
}

GLenum primitiveMode(Primitive primitive) {
    return primitive == Primitive::Triangles ? GL_TRIANGLES : GL_TRIANGLE_STRIP;
}

int attachmentParameter(GLenum attachment, GLenum name) {
    GLint value = 0;
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, attachment, name, &value);
    return value;
}

bool isAttached(GLenum attachment) {
    return attachmentParameter(attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE;
}

// A window's attachments have names of their own.
GLenum colorAttachmentOf(unsigned framebuffer, Api api) {
    if (framebuffer != 0) return GL_COLOR_ATTACHMENT0;
    if (api == Api::Gles) return GL_BACK;
    return isAttached(GL_BACK_LEFT) ? GL_BACK_LEFT : GL_FRONT_LEFT;
}

GLenum depthAttachmentOf(unsigned framebuffer) {
    return framebuffer != 0 ? GL_DEPTH_ATTACHMENT : GL_DEPTH;
}

bool isSrgb(GLenum attachment) {
    return attachmentParameter(attachment, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB;
}

}  // namespace

Device::Device(GlLoader loader) : capabilities_(queryCapabilities(loader)) {
    beginFrame();
}

void Device::beginFrame() {
    state_.reset();
    boundSamplers_.clear();
    drawCalls_ = 0;
    for (const GLenum feature : {GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_DITHER, GL_SAMPLE_ALPHA_TO_COVERAGE,
                                 GL_SAMPLE_COVERAGE, GL_POLYGON_OFFSET_FILL, GL_RASTERIZER_DISCARD}) {
        glDisable(feature);
    }
    if (capabilities_.api == Api::Gl) {  // OpenGL ES has no other way.
        for (const GLenum feature : {GL_FRAMEBUFFER_SRGB, GL_TEXTURE_CUBE_MAP_SEAMLESS, GL_MULTISAMPLE})
            glEnable(feature);
        for (const GLenum feature : {GL_PRIMITIVE_RESTART, GL_DEPTH_CLAMP, GL_COLOR_LOGIC_OP}) glDisable(feature);
        glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
        glDepthRange(0, 1);
        glClearDepth(1);
    } else {
        glDepthRangef(0, 1);
        glClearDepthf(1);
    }
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    for (const GLenum buffer : {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_PACK_BUFFER}) glBindBuffer(buffer, 0);
    for (const GLenum alignment : {GL_UNPACK_ALIGNMENT, GL_PACK_ALIGNMENT}) glPixelStorei(alignment, 1);
    for (const GLenum layout :
         {GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
          GL_UNPACK_SKIP_IMAGES, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS}) {
        glPixelStorei(layout, 0);
    }
}

void Device::endFrame() {
    glBindVertexArray(0);
    glUseProgram(0);
    for (GLuint unit = 0; unit < boundSamplers_.size(); ++unit) glBindSampler(unit, 0);
    boundSamplers_.clear();
    glActiveTexture(GL_TEXTURE0);
    setState({.cull = Cull::None, .depthTest = false});
    glDisable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS);
    constexpr GLint kUsualAlignment = 4;
    for (const GLenum alignment : {GL_UNPACK_ALIGNMENT, GL_PACK_ALIGNMENT}) glPixelStorei(alignment, kUsualAlignment);
}

void Device::setState(const RasterState& state) {
    const std::optional<RasterState> before = std::exchange(state_, state);
    const auto changes = [&](auto... members) { return !before || (((*before).*members != state.*members) || ...); };
    if (changes(&RasterState::cull)) {
        enable(GL_CULL_FACE, state.cull != Cull::None);
        glCullFace(state.cull == Cull::Front ? GL_FRONT : GL_BACK);
    }
    if (changes(&RasterState::clockwiseFronts)) glFrontFace(state.clockwiseFronts ? GL_CW : GL_CCW);
    if (changes(&RasterState::depthTest, &RasterState::depthWrite)) {
        enable(GL_DEPTH_TEST, state.depthTest || state.depthWrite);  // OpenGL writes no depth without it.
        glDepthFunc(state.depthTest ? GL_LEQUAL : GL_ALWAYS);
        glDepthMask(state.depthWrite);
    }
    if (!changes(&RasterState::blend)) return;
    enable(GL_BLEND, state.blend != Blend::None);
    const bool multiplies = state.blend == Blend::Multiply || state.blend == Blend::MultiplyMin;
    glBlendFuncSeparate(multiplies ? GL_ZERO : GL_ONE, multiplies ? GL_SRC_COLOR : GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                        GL_ONE_MINUS_SRC_ALPHA);
    glBlendEquationSeparate(GL_FUNC_ADD, state.blend == Blend::MultiplyMin ? GL_MIN : GL_FUNC_ADD);
}

void Device::bindTexture(int unit, const Texture& texture, const Sampling& sampling) {
    glActiveTexture(GL_TEXTURE0 + unit);
    texture.bind();
    if (unit >= std::ssize(boundSamplers_)) boundSamplers_.resize(unit + 1);
    const unsigned sampler = samplerFor(sampling);
    if (std::exchange(boundSamplers_[unit], sampler) != sampler) glBindSampler(unit, sampler);
}

unsigned Device::samplerFor(const Sampling& sampling) {
    for (const auto& [known, handle] : samplers_) {
        if (known == sampling) return handle.name();
    }
    samplers_.emplace_back(sampling, Handle::generate(glGenSamplers, [](GLuint name) { glDeleteSamplers(1, &name); }));
    const GLuint sampler = samplers_.back().second.name();
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wrapMode(sampling.edgeU));
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wrapMode(sampling.edgeV));
    const GLint filter = sampling.nearest ? GL_NEAREST : GL_LINEAR;
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, filter);
    const GLint mipFilter = sampling.blendMips ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_NEAREST;
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, sampling.mips ? mipFilter : filter);
    if (sampling.compare) glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    // With anisotropy, a driver is free to ignore the filters, and most then smooth what they magnify.
    const int anisotropy = sampling.nearest ? 1 : std::min(sampling.anisotropy, capabilities_.maxAnisotropy);
    if (anisotropy > 1) glSamplerParameteri(sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT, anisotropy);
    return sampler;
}

bool Device::bindHostFramebuffer(unsigned framebuffer, const glm::ivec2& corner, const glm::ivec2& size,
                                 bool isOpaque) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(corner.x, corner.y, size.x, size.y);
    if (capabilities_.api == Api::Gl) {
        glDisable(GL_FRAMEBUFFER_SRGB);
        return false;
    }
    return !isOpaque && isSrgb(colorAttachmentOf(framebuffer, Api::Gles));
}

HostFormat Device::formatOfHost(unsigned framebuffer) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    const GLenum color = colorAttachmentOf(framebuffer, capabilities_.api), depth = depthAttachmentOf(framebuffer);
    if (!isAttached(color) || !isAttached(depth)) return {};
    if (framebuffer == 0 && !windowSamples_) windowSamples_ = queryInteger(GL_SAMPLES);
    return {.srgb = isSrgb(color),
            .hasAlpha = attachmentParameter(color, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE) > 0,
            .depthBits = attachmentParameter(depth, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE),
            .samples = std::max(framebuffer == 0 ? windowSamples_.value_or(1) : queryInteger(GL_SAMPLES), 1)};
}

void Device::borrowHostFramebuffer(unsigned framebuffer, const HostFormat& format, const glm::ivec2& corner,
                                   const glm::ivec2& size) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(corner.x, corner.y, size.x, size.y);
    glScissor(corner.x, corner.y, size.x, size.y);
    glEnable(GL_SCISSOR_TEST);
    if (capabilities_.api == Api::Gl) enable(GL_FRAMEBUFFER_SRGB, format.srgb);
    setState({});
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (format.hasAlpha) glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
}

void Device::returnHostFramebuffer(unsigned framebuffer) {
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDisable(GL_SCISSOR_TEST);
    if (capabilities_.api == Api::Gl) glDisable(GL_FRAMEBUFFER_SRGB);
    invalidate({depthAttachmentOf(framebuffer)});
}

void Device::clear() {
    setState({});
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void Device::clearToWhite() {
    glClearColor(1, 1, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

void Device::draw(const VertexArray& vertices, const IndexRange& range, std::size_t instances, Primitive primitive) {
    assert(vertices.indexSize() > 0);
    vertices.bind();
    glDrawElementsInstanced(primitiveMode(primitive), static_cast<GLsizei>(range.count),
                            vertices.indexSize() == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                            offsetPointer(range.first * vertices.indexSize()), static_cast<GLsizei>(instances));
    ++drawCalls_;
}

void Device::drawUnindexed(const VertexArray& vertices, std::size_t count, std::size_t instances, Primitive primitive) {
    vertices.bind();
    glDrawArraysInstanced(primitiveMode(primitive), 0, static_cast<GLsizei>(count), static_cast<GLsizei>(instances));
    ++drawCalls_;
}

void Device::drawFullscreen(const RasterState& state) {
    setState(state);
    drawUnindexed(noVertices_, 3);
}

void Device::finish() {
    glFinish();
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY) throw Error("the GPU is out of memory");
    if (error != GL_NO_ERROR)
        throw Error(
            fmt::format("the driver reports OpenGL error {:#06x}, from this frame or left pending before it", error));
}

}  // namespace sconce::gpu
