// Times the packing of Sponza's material textures, and of a lightmap page with sunlight, shadows and colour.

#include <cmath>

#include <benchmark/benchmark.h>

#include "bake/compress/light.hpp"
#include "bake/compress/materials.hpp"
#include "core/random.hpp"
#include "sconce/import.hpp"
#include "support/files.hpp"

namespace sconce {
namespace {

/// Charts of 32 texels, each with its own colour and slope, and a quarter of them crossed by bars of sun.
HdrImage syntheticPage(int side) {
    HdrImage page(side, side);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const auto random = [&](int which) { return unitFloat(hash(x / 32, y / 32, which)); };
            const float along = random(0) * (x % 32) + random(1) * (y % 32);
            const glm::vec3 bounce = std::exp2(along / 16 - 6 * random(2)) * glm::vec3(1, 0.8f, 0.4f + random(3));
            const float sun = random(4) < 0.25f ? 6 * glm::clamp(3 * std::sin(along / 2), 0.0f, 1.0f) : 0;
            const bool covered = (x + 1) % 32 > 1 && (y + 1) % 32 > 1;
            page.at(x, y) = glm::vec4(bounce + sun, covered ? 1 : 0);
        }
    }
    return page;
}

void light(benchmark::State& state, Target target) {
    const LightMips mips{{syntheticPage(1024)}};
    for ([[maybe_unused]] auto run : state) state.counters["error"] = packLight(mips, target).error;
}

void materials(benchmark::State& state, Target target) {
    const std::filesystem::path sponza = test::sharedFolder() / "cases/sponza.json";
    if (!std::filesystem::exists(sponza)) return state.SkipWithError("SCONCE_DATA does not name the shared data");
    Scene scene = importScene(sponza);
    separateTextureUses(scene);
    for ([[maybe_unused]] auto run : state) benchmark::DoNotOptimize(packMaterialTextures(scene, target));
}

void inWallSeconds(benchmark::internal::Benchmark* run) {
    run->Unit(benchmark::kSecond)->UseRealTime()->MeasureProcessCPUTime();
}

BENCHMARK_CAPTURE(light, desktop, Target::Desktop)->Apply(inWallSeconds);
BENCHMARK_CAPTURE(light, mobile, Target::Mobile)->Apply(inWallSeconds);
BENCHMARK_CAPTURE(materials, desktop, Target::Desktop)->Apply(inWallSeconds);
BENCHMARK_CAPTURE(materials, mobile, Target::Mobile)->Apply(inWallSeconds);

}  // namespace
}  // namespace sconce

BENCHMARK_MAIN();
