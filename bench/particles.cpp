// One frame's work on the CPU for 100,000 living particles, on one core: births, flight, bounces and batching.

#include "sconce/particles.hpp"

#include <benchmark/benchmark.h>

#include "render/particles/particle_batch.hpp"
#include "world/state.hpp"

namespace {

using namespace sconce;

constexpr int kEmitters = 4;

// Every feature is in use, and the mean life is 4 seconds.
ParticleEmitter fountain(int index, bool lit) {
    return {.seed = static_cast<std::uint32_t>(index),
            .rate = 100'000.0f / 4 / kEmitters,
            .position = {index, 0.5f, 0},
            .box = glm::vec3(0.3f),
            .spread = 30,
            .speed = {6, 10},
            .life = {3.5f, 4.5f},
            .scale = {0.5f, 1.5f},
            .spin = {-90, 90},
            .gravity = {0, -9.8f, 0},
            .drag = 0.3f,
            .floor = 0,
            .bounce = 0.5f,
            .sizes = {0.1f, 0.3f},
            .colors = {glm::vec4(1), glm::vec4(0)},
            .lit = lit};
}

void updateAndBatch(benchmark::State& state) {
    const bool sorted = state.range(0) != 0, lit = state.range(1) != 0;
    Particles particles;
    for (int i = 0; i < kEmitters; ++i) particles.add(fountain(i, lit));
    particles.advance(10);
    std::vector<render::ParticleBatch::Source> sources;
    for (const world::ParticleSystem& system : world::State::systemsOf(particles)) {
        sources.push_back({.system = &system, .sprite = static_cast<int>(sources.size()) / 2});
    }
    const auto viewpoint = render::Viewpoint::of({.position = {0, 2, 25}}, 16.0f / 9);
    render::ParticleBatch batch;
    for ([[maybe_unused]] const auto iteration : state) {
        particles.advance(1 / 60.0);
        batch.build(sources, viewpoint, sorted, [](const glm::vec3& position) { return glm::abs(position); });
        render::limitRuns(batch.quads(), 2);
        benchmark::DoNotOptimize(batch.quads().data());
    }
    state.counters["particles"] = static_cast<double>(batch.quads().size());
}

BENCHMARK(updateAndBatch)
    ->ArgNames({"sorted", "lit"})
    ->Args({0, 0})
    ->Args({1, 0})
    ->Args({1, 1})
    ->Iterations(600)
    ->Unit(benchmark::kMillisecond);

}  // namespace

BENCHMARK_MAIN();
