// Draws a baked level in a Windows context of its own, and compares that with the picture from `sconce render`.
// Usage: draw_with_wgl.exe LEVEL EXPECTED.png OUTPUT.png

#include <cstdio>

#include <sconce/image_file.hpp>
#include <sconce/renderer.hpp>
#include <windows.h>

using namespace sconce;

namespace {

// Windows keeps the functions of OpenGL 1.1 apart from the rest.
void* findFunction(const char* name) {
    const PROC function = wglGetProcAddress(name);
    return reinterpret_cast<void*>(function != nullptr ? function : GetProcAddress(GetModuleHandleA("opengl32"), name));
}

void openCoreContext() {
    HDC device = GetDC(CreateWindowA("STATIC", "", WS_POPUP, 0, 0, 64, 64, nullptr, nullptr, nullptr, nullptr));
    const PIXELFORMATDESCRIPTOR format{
        .nSize = sizeof format, .nVersion = 1, .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL, .cColorBits = 24};
    SetPixelFormat(device, ChoosePixelFormat(device, &format), &format);
    wglMakeCurrent(device, wglCreateContext(device));  // Only an old context can ask for a new one.

    constexpr int kMajorVersion = 0x2091, kMinorVersion = 0x2092;  // From WGL_ARB_create_context.
    constexpr int kAttributes[]{kMajorVersion, 3, kMinorVersion, 3, 0};
    const auto create =
        reinterpret_cast<HGLRC(WINAPI*)(HDC, HGLRC, const int*)>(findFunction("wglCreateContextAttribsARB"));
    if (create == nullptr || !wglMakeCurrent(device, create(device, nullptr, kAttributes)))
        throw Error("no OpenGL 3.3");
}

double meanDifference(const ByteImage& a, const ByteImage& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i) {
        for (int channel = 0; channel < 3; ++channel) sum += std::abs(a.pixels[i][channel] - b.pixels[i][channel]);
    }
    return sum / static_cast<double>(3 * a.pixels.size());
}

}  // namespace

int wmain(int argc, wchar_t** argv) try {
    if (argc != 4) return 2;
    openCoreContext();
    World world(loadLevel(argv[1], {.support = queryTextureSupport(findFunction)}));
    world.set("gate", 0.5f);
    world.advance(1.4f);
    Renderer renderer(findFunction, world, {.msaa = 4, .anisotropy = 8});

    const ByteImage expected = loadImage(argv[2]);
    const ByteImage drawn =
        renderer.capture({.camera = world.scene().camera, .size = {expected.width, expected.height}});
    savePng(drawn, argv[3]);
    const double difference = meanDifference(drawn, expected);
    std::printf("The pictures differ by %.3f codes on average.\n", difference);
    return difference < 0.05 ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
