#include "gpu/device.hpp"

#include <algorithm>
#include <cassert>
#include <string_view>

#include <fmt/core.h>
#include <glad/gl.h>

#include "sconce/error.hpp"

namespace sconce::gpu {
namespace {

std::string_view asText(const GLubyte* text) {
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

int integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

Api loadFunctions(GlLoader loader) {
    const auto getString = reinterpret_cast<PFNGLGETSTRINGPROC>(loader("glGetString"));
    const std::string version(getString != nullptr ? asText(getString(GL_VERSION)) : "");
    if (version.empty()) throw Error("no OpenGL context is current");

    const Api api = version.starts_with("OpenGL ES") ? Api::Gles : Api::Gl;
    const auto find = [](void* user, const char* name) {
        return reinterpret_cast<GLADapiproc>((*static_cast<GlLoader*>(user))(name));
    };
    const bool recent = api == Api::Gl ? gladLoadGLUserPtr(find, &loader) >= GLAD_MAKE_VERSION(3, 3)
                                       : gladLoadGLES2UserPtr(find, &loader) >= GLAD_MAKE_VERSION(3, 0);
    if (!recent) throw Error("Sconce needs OpenGL 3.3 or OpenGL ES 3.0, and this driver offers " + version);
    return api;
}

// OpenGL 3.3 promises its most samples in every format. OpenGL ES may give a float format fewer, or none.
int mostSamples(TargetFormat format, const Capabilities& gpu) {
    if (gpu.api == Api::Gl) return std::max(integer(GL_MAX_SAMPLES), 1);
    if (format == TargetFormat::Rgba16F && !gpu.halfTargets) return 1;
    if (format == TargetFormat::Rgba32F && !gpu.floatTargets) return 1;
    GLint most = 1;  // They are listed from the most down, and an empty list leaves this as it is.
    glGetInternalformativ(GL_RENDERBUFFER, internalFormatOf(format), GL_SAMPLES, 1, &most);
    return std::max(most, 1);
}

void enable(GLenum feature, bool enabled) {
    (enabled ? glEnable : glDisable)(feature);
}

GLint wrapMode(Edge edge) {
    return edge == Edge::Repeat ? GL_REPEAT : edge == Edge::Mirror ? GL_MIRRORED_REPEAT : GL_CLAMP_TO_EDGE;
}

GLenum primitiveMode(Primitive primitive) {
    return primitive == Primitive::Triangles ? GL_TRIANGLES : GL_TRIANGLE_STRIP;
}

}  // namespace

Capabilities queryCapabilities(GlLoader loader) {
    const Api api = loadFunctions(loader);
    std::vector<std::string_view> extensions(integer(GL_NUM_EXTENSIONS));
    for (GLuint i = 0; i < extensions.size(); ++i) extensions[i] = asText(glGetStringi(GL_EXTENSIONS, i));
    // Vendors and WebGL put different prefixes on the same extension.
    const auto has = [&](std::string_view ending) {
        return std::any_of(extensions.begin(), extensions.end(), [&](auto name) { return name.ends_with(ending); });
    };

    const bool desktop = api == Api::Gl;
    const bool s3tc = has("_texture_compression_s3tc") || has("_compressed_texture_s3tc");
    Capabilities gpu{
        .api = api,
        .s3tc = s3tc,
        // EXT_texture_sRGB became part of OpenGL 2.1, and so a core profile, as on macOS, need not list it.
        .s3tcSrgb = s3tc && (desktop || has("_s3tc_srgb")),
        .rgtc = desktop || has("_texture_compression_rgtc"),
        .astc = has("_texture_compression_astc_ldr") || has("_compressed_texture_astc"),
        .halfTargets = desktop || has("_color_buffer_float") || has("_color_buffer_half_float"),
        .floatTargets = desktop || (has("_color_buffer_float") && has("_float_blend")),
        .maxTextureSide = integer(GL_MAX_TEXTURE_SIZE),
        .maxAnisotropy = has("_texture_filter_anisotropic") ? integer(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT) : 1,
    };
    for (int i = 0; i < kTargetFormatCount; ++i) gpu.maxSamples[i] = mostSamples(static_cast<TargetFormat>(i), gpu);
    return gpu;
}

Device::Device(GlLoader loader) : capabilities_(queryCapabilities(loader)) {
    beginFrame();
}

void Device::beginFrame() {
    state_.reset();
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
    for (int unit = 0; unit < unitsUsed_; ++unit) glBindSampler(unit, 0);
    glActiveTexture(GL_TEXTURE0);
    setState({.cull = Cull::None, .depthTest = false});
    glDisable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS);
    constexpr GLint kUsualAlignment = 4;
    for (const GLenum alignment : {GL_UNPACK_ALIGNMENT, GL_PACK_ALIGNMENT}) glPixelStorei(alignment, kUsualAlignment);
}

void Device::setState(const RasterState& state) {
    if (state_ == state) return;
    state_ = state;
    enable(GL_CULL_FACE, state.cull != Cull::None);
    glCullFace(state.cull == Cull::Front ? GL_FRONT : GL_BACK);
    glFrontFace(state.clockwiseFronts ? GL_CW : GL_CCW);
    enable(GL_DEPTH_TEST, state.depthTest || state.depthWrite);  // OpenGL writes no depth without it.
    glDepthFunc(state.depthTest ? GL_LEQUAL : GL_ALWAYS);
    glDepthMask(state.depthWrite);
    enable(GL_BLEND, state.blend != Blend::None);
    const bool multiplies = state.blend == Blend::Multiply || state.blend == Blend::MultiplyMin;
    glBlendFuncSeparate(multiplies ? GL_ZERO : GL_ONE, multiplies ? GL_SRC_COLOR : GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                        GL_ONE_MINUS_SRC_ALPHA);
    glBlendEquationSeparate(GL_FUNC_ADD, state.blend == Blend::MultiplyMin ? GL_MIN : GL_FUNC_ADD);
}

void Device::bindTexture(int unit, const Texture& texture, const Sampling& sampling) {
    unitsUsed_ = std::max(unitsUsed_, unit + 1);
    glActiveTexture(GL_TEXTURE0 + unit);
    texture.bind();
    glBindSampler(unit, samplerFor(sampling));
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

bool Device::bindHostFramebuffer(unsigned framebuffer, const glm::ivec2& corner, const glm::ivec2& size) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(corner.x, corner.y, size.x, size.y);
    if (capabilities_.api == Api::Gl) {
        glDisable(GL_FRAMEBUFFER_SRGB);
        return false;
    }
    GLint encoding = GL_LINEAR;
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, framebuffer == 0 ? GL_BACK : GL_COLOR_ATTACHMENT0,
                                          GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING, &encoding);
    return encoding == GL_SRGB;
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
