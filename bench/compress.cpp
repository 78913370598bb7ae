// Times the packing of Sponza's material textures, and of a lightmap page with sunlight, shadows and colour.

#include <cmath>

#include <benchmark/benchmark.h>

#include "bake/compress/materials.hpp"
#include "bake/compress/unpack.hpp"
#include "bake/encode/light.hpp"
#include "bake/run/workers.hpp"
#include "core/math.hpp"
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
    for ([[maybe_unused]] auto run : state) state.counters["error"] = packLight(mips, target).error.mean;
}

// The peak signal-to-noise ratio of the largest mips, in the channels that are read.
double decibelsOf(const Scene& scene, std::span<const TextureUse> uses, std::span<const PackedTexture> packed) {
    double squares = 0;
    double count = 0;
    for (std::size_t i = 0; i < packed.size(); ++i) {
        const ByteImage& image = scene.textures[i].image;
        if (packed[i].width != image.width || packed[i].height != image.height) continue;
        const HdrImage decoded = unpackTexture(packed[i], 0);
        const glm::vec4 read(uses[i].channels);
        for (std::size_t k = 0; k < image.pixels.size(); ++k)
            squares += lengthSquared((decoded.pixels[k] - glm::vec4(image.pixels[k]) / 255.0f) * read);
        count += static_cast<double>(image.pixels.size()) * lengthSquared(read);
    }
    return -10 * std::log10(squares / count);
}

void materials(benchmark::State& state, Target target, bool hasty) {
    const std::filesystem::path sponza = test::sharedFolder() / "cases/sponza.json";
    if (!std::filesystem::exists(sponza)) return state.SkipWithError("SCONCE_DATA does not name the shared data");
    Scene scene = importScene(sponza);
    separateTextureUses(scene);
    const std::vector<TextureUse> uses = textureUses(scene.materials, scene.textures.size());
    std::vector<PackedTexture> packed(uses.size());
    TexturePacker packer(target, hasty);
    for ([[maybe_unused]] auto run : state) {
        baking::parallelFor(uses.size(), [&](std::size_t i) {
            if (uses[i].used()) packed[i] = packer.pack(scene.textures[i], uses[i]);
        });
    }
    state.counters["dB"] = decibelsOf(scene, uses, packed);
}

void inWallSeconds(benchmark::internal::Benchmark* run) {
    run->Unit(benchmark::kSecond)->UseRealTime()->MeasureProcessCPUTime();
}

BENCHMARK_CAPTURE(light, desktop, Target::Desktop)->Apply(inWallSeconds);
BENCHMARK_CAPTURE(light, mobile, Target::Mobile)->Apply(inWallSeconds);
BENCHMARK_CAPTURE(materials, desktop, Target::Desktop, false)->Apply(inWallSeconds);
BENCHMARK_CAPTURE(materials, draft, Target::Mobile, true)->Apply(inWallSeconds);
BENCHMARK_CAPTURE(materials, mobile, Target::Mobile, false)->Apply(inWallSeconds);

}  // namespace
}  // namespace sconce

BENCHMARK_MAIN();
