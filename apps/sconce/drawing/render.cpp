#include <algorithm>
#include <chrono>

#include <fmt/core.h>

#include "drawing.hpp"
#include "formats/common/files.hpp"
#include "formats/import/exr/exr.hpp"
#include "input.hpp"
#include "quick_png.hpp"
#include "sconce/window.hpp"
#include "verbs.hpp"

namespace sconce::app {
namespace {

void printFrameTime(Renderer& renderer, const View& view, int frames) {
    constexpr int kWarmUpFrames = 2;  // Drivers finish compiling shaders as they first draw with them.
    for (int i = 0; i < kWarmUpFrames; ++i) renderer.drawOffscreen(view);

    FrameStatistics statistics;
    std::vector<double> milliseconds(frames);
    for (double& duration : milliseconds) {
        const auto start = std::chrono::steady_clock::now();
        statistics = renderer.drawOffscreen(view);
        duration = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }
    std::sort(milliseconds.begin(), milliseconds.end());
    const double median = (milliseconds[(frames - 1) / 2] + milliseconds[frames / 2]) / 2;
    fmt::print("{{\"frame_ms\": {:.3f}, \"triangles\": {}, \"draw_calls\": {}}}\n", median, statistics.triangles,
               statistics.drawCalls);
}

}  // namespace

void run(const RenderArguments& arguments) {
    const bool linear = extensionOf(arguments.output) == ".exr";
    RenderOptions options = optionsFrom(arguments.draw);
    if (linear && !options.msaa) options.msaa = 1;
    if (linear && arguments.draw.scale.value_or(1) < 1) printWarning("--scale is for a display, and an EXR ignores it");

    const HeadlessContext context(apiFrom(arguments.draw));
    World world(importInput(arguments.input,
                            {.support = queryTextureSupport(HeadlessContext::loader()), .warn = printWarning},
                            {arguments.output}));
    applySettings(world, arguments.input, arguments.draw);
    Renderer renderer(HeadlessContext::loader(), world, options);
    const View view = viewFrom(arguments.draw, world.scene());

    if (linear) {
        saveExr(renderer.captureLinear(view), arguments.output);
    } else {
        savePngQuickly(renderer.capture(view), arguments.output);
    }
    if (arguments.frames > 0) printFrameTime(renderer, view, arguments.frames);
}

}  // namespace sconce::app
