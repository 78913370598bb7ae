// One frame's posing of 64 characters, each at its own moment of a clip: joints, bounds and instances.

#include <benchmark/benchmark.h>

#include "sconce/load.hpp"
#include "sconce/world.hpp"
#include "support/files.hpp"

namespace {

using namespace sconce;

constexpr int kCrowd = 64;

// While `fading`, every one of them plays two clips at once.
void poseCrowd(benchmark::State& state, const char* file, bool fading) {
    const std::filesystem::path path = test::sharedFolder() / "data/characters" / file;
    if (!std::filesystem::exists(path)) return state.SkipWithError("SCONCE_DATA does not name the shared data");
    World world{Scene()};
    world.addPrefab("character", loadLevel(path));
    const Prefab& prefab = world.scene().prefabs.back();
    for (int i = 0; i < kCrowd; ++i) {
        const ActorId actor = world.spawn("character", placement({i, 0, 0}));
        world.play(actor, prefab.clips.back().name, {.fade = 0, .skip = 0.137f * static_cast<float>(i)});
        if (fading) world.play(actor, prefab.clips.front().name, {.fade = 1e9f, .restart = true});
    }
    for ([[maybe_unused]] const auto iteration : state) world.advance(1 / 60.0);
    state.counters["nodes"] = static_cast<double>(prefab.nodes.size());
}

BENCHMARK_CAPTURE(poseCrowd, CesiumMan, "CesiumMan/glTF-Binary/CesiumMan.glb", false)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(poseCrowd, Fox, "Fox/glTF/Fox.gltf", false)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(poseCrowd, Zombie, "Zombie/Zombie.glb", false)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(poseCrowd, ZombieFading, "Zombie/Zombie.glb", true)->Unit(benchmark::kMillisecond);

}  // namespace

BENCHMARK_MAIN();
