#include <array>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "sconce/error.hpp"
#include "sconce/window.hpp"

namespace sconce {
namespace {

// A display is shared by the whole process, so it is never terminated.
EGLDisplay openDisplay() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    if (eglInitialize(display, nullptr, nullptr) == EGL_TRUE) return display;
    display = eglGetDisplay(EGL_DEFAULT_DISPLAY);  // Drivers other than Mesa draw off screen through this one.
    if (eglInitialize(display, nullptr, nullptr) == EGL_TRUE) return display;
    throw Error("no EGL driver was found; on Debian, install libegl-mesa0 and libgl1-mesa-dri");
}

}  // namespace

HeadlessContext::HeadlessContext(Api api) : display_(openDisplay()) {
    constexpr std::array<EGLint, 7> kGl{
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    constexpr std::array<EGLint, 3> kGles{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    const bool desktop = api == Api::Gl;
    eglBindAPI(desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API);
    context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, desktop ? kGl.data() : kGles.data());
    if (context_ == EGL_NO_CONTEXT) {
        throw Error(std::string("the EGL driver does not offer ") + (desktop ? "OpenGL 3.3" : "OpenGL ES 3.0"));
    }
    if (eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) != EGL_TRUE) {
        eglDestroyContext(display_, context_);
        throw Error("the EGL driver cannot draw without a window");
    }
}

HeadlessContext::~HeadlessContext() {
    if (eglGetCurrentContext() == context_) eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
}

GlLoader HeadlessContext::loader() {
    return [](const char* name) { return reinterpret_cast<void*>(eglGetProcAddress(name)); };
}

}  // namespace sconce
