// Stands in for Sconce::platform's Window, so that an example runs unchanged with no display and no clock.
// It runs two frames of a quarter of a second each, and writes the second. The environment says the rest:
//   PICTURE   the PNG to write
//   API       gl or gles
//   KEY       the number of a `Key` to press in the second frame, if any

#include "sconce/window.hpp"

#include <array>
#include <cstdlib>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>

#include "sconce/error.hpp"
#include "sconce/image_file.hpp"

namespace sconce {
namespace {

constexpr int kFrames = 2;

std::string setting(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace

struct Window::State {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    EGLSurface surface = EGL_NO_SURFACE;
    EGLContext context = EGL_NO_CONTEXT;
    Input input{.seconds = 0.25f, .cursor = {0.4f, 0.45f}};
    int frame = 0;
};

Window::Window(const WindowOptions& /*options*/) : state_(std::make_unique<State>()) {
    const bool desktop = setting("API") == "gl";
    const std::array<EGLint, 7> wanted{EGL_SURFACE_TYPE,
                                       EGL_PBUFFER_BIT,
                                       EGL_RENDERABLE_TYPE,
                                       desktop ? EGL_OPENGL_BIT : EGL_OPENGL_ES3_BIT,
                                       EGL_ALPHA_SIZE,
                                       8,
                                       EGL_NONE};
    const std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, desktop ? 3 : 0,
                                        EGL_NONE};
    const std::array<EGLint, 5> extent{EGL_WIDTH, size().x, EGL_HEIGHT, size().y, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint count = 0;
    eglInitialize(state_->display, nullptr, nullptr);
    eglBindAPI(desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API);
    eglChooseConfig(state_->display, wanted.data(), &config, 1, &count);
    state_->surface = eglCreatePbufferSurface(state_->display, config, extent.data());
    state_->context = eglCreateContext(state_->display, config, EGL_NO_CONTEXT, version.data());
    if (count == 0 || eglMakeCurrent(state_->display, state_->surface, state_->surface, state_->context) != EGL_TRUE)
        throw Error("EGL cannot draw off screen");
}

Window::~Window() {
    eglMakeCurrent(state_->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(state_->display, state_->context);
    eglDestroySurface(state_->display, state_->surface);
}

GlLoader Window::loader() {
    return [](const char* name) { return reinterpret_cast<void*>(eglGetProcAddress(name)); };
}

bool Window::nextFrame() {
    if (++state_->frame == kFrames && !setting("KEY").empty())
        state_->input.wentDown = state_->input.held.set(std::stoul(setting("KEY")));
    return state_->frame <= kFrames;
}

const Input& Window::input() const {
    return state_->input;
}

glm::ivec2 Window::size() const {
    return {320, 180};
}

void Window::present() {
    if (state_->frame < kFrames) return;
    const auto readPixels = reinterpret_cast<PFNGLREADPIXELSPROC>(eglGetProcAddress("glReadPixels"));
    ByteImage picture(size().x, size().y);
    for (int y = 0; y < picture.height; ++y)
        readPixels(0, picture.height - 1 - y, picture.width, 1, GL_RGBA, GL_UNSIGNED_BYTE, &picture.at(0, y));
    savePng(picture, setting("PICTURE"));
}

}  // namespace sconce
