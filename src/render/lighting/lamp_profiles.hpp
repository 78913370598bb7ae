#pragma once

#include <map>
#include <memory>

#include "gpu/program.hpp"
#include "world/state.hpp"

namespace sconce::render {

/// The profiles of the lights that shine in real time, each once, in one texture. A row of that runs from a lamp's
/// direction to the opposite way. A profile has a row for each of its columns, and then its first again.
class LampProfiles {
public:
    struct Entry {
        Image<float> profile;
        float mean = 0;  ///< Over all directions.
        int firstRow = 0;
        int rows = 0;  ///< Without the repeat. 0 if the texture has no room for it.
    };

    /// Catches up with the world's lights. Those that can be baked count only if `all`.
    void update(const world::State& world, bool all, const gpu::Capabilities& capabilities);

    /// Null for one that has none. `light` is a place in `Scene::lights`.
    const Entry* entryOf(int light) const;

    void bind(const gpu::Program& program) const;

private:
    void upload(int mostRows);

    std::map<int, std::shared_ptr<Entry>> ofLight_;
    std::vector<std::shared_ptr<Entry>> entries_;
    gpu::Texture texture_;
    Stamp seen_ = 0;
    bool all_ = false;
};

}  // namespace sconce::render
