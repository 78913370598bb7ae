// A 4096x4096 canyon against the same ground at 513x513, with water, at 1280x720.
// Opening is all that comes before the first frame is on screen. Run it first, or alone, for its peak memory to count.

#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include "sconce/renderer.hpp"
#include "sconce/window.hpp"
#include "support/files.hpp"

namespace {

using namespace sconce;

constexpr int kFullSide = 4096;

std::filesystem::path canyonPath() {
    return test::sharedFolder() / "data/terrain/canyon_rgb.jpg";
}

Scene loadCanyon(int side) {
    Scene scene = loadLevel(canyonPath(), {.heightmap = {.size = {{4000, 4000}}, .height = 500, .waterLevel = 90}});
    if (side == kFullSide) return scene;
    Image<float> heights(side, side);
    for (int i = 0; i < side * side; ++i) {
        const glm::vec2 place = glm::vec2(i % side, i / side) / static_cast<float>(side - 1) - 0.5f;
        heights.pixels[i] = heightAt(*scene.terrain, place * scene.terrain->size);
    }
    scene.terrain->heights = std::move(heights);
    return scene;
}

void opening(benchmark::State& state) {
    if (!std::filesystem::exists(canyonPath())) return state.SkipWithError("SCONCE_DATA does not name the shared data");
    for ([[maybe_unused]] const auto iteration : state) {
        const HeadlessContext context;
        const World world(loadCanyon(kFullSide));
        Renderer(HeadlessContext::loader(), world).drawOffscreen({.camera = world.scene().camera});
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    state.counters["peak_MB"] = static_cast<double>(usage.ru_maxrss) / 1024;
}

// The camera moves and time passes, so that nothing can be kept from one frame to the next.
void frame(benchmark::State& state) {
    if (!std::filesystem::exists(canyonPath())) return state.SkipWithError("SCONCE_DATA does not name the shared data");
    const HeadlessContext context;
    World world(loadCanyon(static_cast<int>(state.range(0))));
    Renderer renderer(HeadlessContext::loader(), world);
    const auto draw = [&] {
        world.advance(1 / 30.0);
        const glm::vec2 xz(200, 1200 - 20 * world.time());
        const float ground = std::max(heightAt(*world.scene().terrain, xz), world.scene().water->level);
        const glm::vec3 eye(xz.x, ground + static_cast<float>(state.range(1)), xz.y);
        return renderer.drawOffscreen({.camera = {.position = eye, .lookAt = eye + glm::vec3(-0.3f, -0.25f, -1)}});
    };
    draw();
    for ([[maybe_unused]] const auto iteration : state)
        state.counters["triangles"] = static_cast<double>(draw().triangles);
}

BENCHMARK(opening)->Iterations(1)->Unit(benchmark::kMillisecond)->MeasureProcessCPUTime()->UseRealTime();
BENCHMARK(frame)
    ->ArgNames({"samples", "altitude"})
    ->ArgsProduct({{513, kFullSide}, {2, 100, 600}})
    ->Iterations(30)
    ->Unit(benchmark::kMillisecond)
    ->MeasureProcessCPUTime()
    ->UseRealTime();

}  // namespace

BENCHMARK_MAIN();
