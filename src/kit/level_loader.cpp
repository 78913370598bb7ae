#include "sconce/level_loader.hpp"

#include "core/checks.hpp"
#include "world/state.hpp"

namespace sconce {
namespace {

#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
constexpr std::launch kLaunch = std::launch::deferred;
#else
constexpr std::launch kLaunch = std::launch::async;
#endif

}  // namespace

LevelLoader::LevelLoader(std::filesystem::path path, LoadOptions options)
    : world_(std::async(kLaunch, [path = std::move(path), options = std::move(options)] {
          World world(loadLevel(path, options));
          world::State::of(world).geometry();  // Or the first ray would build it.
          return world;
      })) {}

bool LevelLoader::ready() const {
    return world_.valid() && world_.wait_for(std::chrono::seconds(0)) != std::future_status::timeout;
}

World LevelLoader::take() {
    require(world_.valid(), "LevelLoader", "its level has been taken already");
    return world_.get();
}

}  // namespace sconce
