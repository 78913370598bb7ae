#pragma once

#include <filesystem>
#include <future>

#include "sconce/load.hpp"
#include "sconce/world.hpp"

namespace sconce {

/// Makes the next level's world on another thread, while the game goes on. A browser's page has no other thread, so
/// there the work is done in `take`.
class LevelLoader {
public:
    /// As `loadLevel`. `options.warn` is called on that thread.
    explicit LevelLoader(std::filesystem::path path, LoadOptions options = {});

    /// Whether `take` would have nothing to wait for.
    bool ready() const;
    /// Waits if it must. Throws what `loadLevel` would have, or `Error` if it has been taken already.
    World take();

private:
    std::future<World> world_;  // Its destructor waits for the thread.
};

}  // namespace sconce
