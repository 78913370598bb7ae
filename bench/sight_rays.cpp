// One sight ray from each of a crowd of posed characters, to a player in their midst or to one another.

#include <benchmark/benchmark.h>

#include "sconce/load.hpp"
#include "sconce/world.hpp"
#include "support/files.hpp"

namespace {

using namespace sconce;

constexpr int kSide = 20, kCrowd = kSide * kSide;

void castSightRays(benchmark::State& state, const char* file, bool atOneAnother) {
    const std::filesystem::path path = test::sharedFolder() / "data/characters" / file;
    if (!std::filesystem::exists(path)) return state.SkipWithError("SCONCE_DATA does not name the shared data");
    World world;
    const Scene model = loadLevel(path);
    const float height = boundsOf(model).size().y;
    world.addPrefab("character", model);
    std::vector<ActorId> crowd;
    std::vector<glm::vec3> eyes;
    for (int i = 0; i < kCrowd; ++i) {
        const auto turn = static_cast<float>(i);
        const glm::vec3 way(std::sin(turn), 0, std::cos(turn));
        const glm::vec3 feet = (glm::vec3(i % kSide, 0, i / kSide) - glm::vec3(9.5f, 0, 9.5f) + 0.2f * way) * height;
        crowd.push_back(world.spawn("character", placement(feet, way)));
        world.play(crowd.back(), world.scene().prefabs[0].clips.back().name, {.fade = 0, .skip = 0.137f * turn});
        eyes.push_back(feet + glm::vec3(0, 0.7f * height, 0));
    }
    int blocked = 0;
    for ([[maybe_unused]] const auto iteration : state) {
        state.PauseTiming();
        world.advance(1 / 60.0);
        blocked = 0;
        state.ResumeTiming();
        for (int i = 0; i < kCrowd; ++i) {
            const glm::vec3 target = atOneAnother ? eyes[(i * 7 + 191) % kCrowd] : glm::vec3(0, eyes[i].y, 0);
            const Ray ray{eyes[i], target - eyes[i], glm::distance(target, eyes[i]), crowd[i]};
            blocked += world.castRay(ray) ? 1 : 0;
        }
    }
    state.counters["blocked"] = blocked;
    state.counters["triangles"] = static_cast<double>(triangleCount(model));
}

constexpr const char *kMan = "CesiumMan/glTF-Binary/CesiumMan.glb", *kZombie = "Zombie/Zombie.glb";
BENCHMARK_CAPTURE(castSightRays, CesiumMan, kMan, false)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(castSightRays, CesiumManAtOneAnother, kMan, true)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(castSightRays, Zombie, kZombie, false)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(castSightRays, ZombieAtOneAnother, kZombie, true)->Unit(benchmark::kMillisecond);

}  // namespace

BENCHMARK_MAIN();
