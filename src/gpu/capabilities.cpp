#include "gpu/capabilities.hpp"

#include <algorithm>
#include <string_view>

#include <glad/gl.h>
#ifdef __EMSCRIPTEN__
#include <emscripten/html5.h>
#endif

#include "sconce/error.hpp"

namespace sconce::gpu {
namespace {

std::string_view asText(const GLubyte* text) {
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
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
    if (gpu.api == Api::Gl) return std::max(queryInteger(GL_MAX_SAMPLES), 1);
    if (format == TargetFormat::Rgba16F && !gpu.halfTargets) return 1;
    if (format == TargetFormat::Rgba32F && !gpu.floatTargets) return 1;
    GLint most = 1;  // They are listed from the most down, and an empty list leaves this as it is.
    glGetInternalformativ(GL_RENDERBUFFER, internalFormatOf(format), GL_SAMPLES, 1, &most);
    return std::max(most, 1);
}

std::string nameOfGpu() {
    const std::string_view name = asText(glGetString(GL_RENDERER));
#ifdef __EMSCRIPTEN__
    constexpr GLenum kUnmaskedRenderer = 0x9246;  // Most browsers give their own name until they are asked for this.
    if (name.ends_with("WebGL") &&
        emscripten_webgl_enable_extension(emscripten_webgl_get_current_context(), "WEBGL_debug_renderer_info")) {
        return std::string(asText(glGetString(kUnmaskedRenderer)));
    }
#endif
    return std::string(name);
}

}  // namespace

int queryInteger(unsigned name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

Capabilities queryCapabilities(GlLoader loader) {
    const Api api = loadFunctions(loader);
    std::vector<std::string_view> extensions(queryInteger(GL_NUM_EXTENSIONS));
    for (GLuint i = 0; i < extensions.size(); ++i) extensions[i] = asText(glGetStringi(GL_EXTENSIONS, i));
    // Vendors and WebGL put different prefixes on the same extension.
    const auto has = [&](std::string_view ending) {
        return std::any_of(extensions.begin(), extensions.end(), [&](auto name) { return name.ends_with(ending); });
    };

    const bool desktop = api == Api::Gl;
    const std::string version(asText(glGetString(GL_VERSION)));
    const bool web = version.find("WebGL") != std::string::npos;
    // A loader may give an address for a function that the driver lacks, and an earlier context may have left one.
    if (desktop && !has("_invalidate_subdata")) glInvalidateFramebuffer = nullptr;
    const bool s3tc = has("_texture_compression_s3tc") || has("_compressed_texture_s3tc");
    Capabilities gpu{
        .api = api,
        .name = nameOfGpu(),
        .version = version,
        .s3tc = s3tc,
        // EXT_texture_sRGB became part of OpenGL 2.1, and so a core profile, as on macOS, need not list it.
        .s3tcSrgb = s3tc && (desktop || has("_s3tc_srgb")),
        .rgtc = desktop || has("_texture_compression_rgtc"),
        .astc = has("_texture_compression_astc_ldr") || has("_compressed_texture_astc"),
        // Later versions of OpenGL have it too, but a desktop's driver mostly decodes it in secret.
        .etc2 = web ? has("_compressed_texture_etc") : !desktop,
        .halfTargets = desktop || has("_color_buffer_float") || has("_color_buffer_half_float"),
        .floatTargets = desktop || (has("_color_buffer_float") && has("_float_blend")),
        .programBinaries =
            !web && (!desktop || has("_get_program_binary")) && queryInteger(GL_NUM_PROGRAM_BINARY_FORMATS) > 0,
        .maxTextureSide = queryInteger(GL_MAX_TEXTURE_SIZE),
        .maxSamplesOnTile =
            !desktop && !web && has("EXT_multisampled_render_to_texture") ? queryInteger(GL_MAX_SAMPLES_EXT) : 1,
        .maxAnisotropy = has("_texture_filter_anisotropic") ? queryInteger(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT) : 1,
    };
    if (has("OVR_multiview2")) {
        const bool multisamples = web ? has("OCULUS_multiview") : has("OVR_multiview_multisampled_render_to_texture");
        gpu.maxSamplesInMultiview = multisamples && !desktop ? queryInteger(GL_MAX_SAMPLES) : 1;
    }
    for (int i = 0; i < kTargetFormatCount; ++i) gpu.maxSamples[i] = mostSamples(static_cast<TargetFormat>(i), gpu);
    return gpu;
}

}  // namespace sconce::gpu
