#pragma once

#include <vector>

#include "render/common/viewpoint.hpp"
#include "world/state.hpp"

namespace sconce::render {

/// Follows the world's dynamic instances, to say which shadow maps they have spoilt.
/// Doors are few and mostly still, and a bake holds their shadows, so they count as part of the level.
class Movers {
public:
    struct Changes {
        bool level = false;
        bool movers = false;
    };

    explicit Movers(const world::State& world) : world_(world) {}

    /// Catches up with the world. The first call reports that everything has changed.
    Changes update();

    /// One for each visible instance that is no door.
    const std::vector<Box>& boxes() const { return boxes_; }
    /// Whether the world has had any such instance, though it may be hidden now.
    bool everAny() const { return everAny_; }

private:
    const world::State& world_;
    std::optional<world::State::Revisions> revisions_;
    std::size_t instancesSeen_ = 0;
    std::vector<int> dynamic_;
    std::vector<Box> boxes_;
    std::vector<glm::mat4> doors_;
    std::vector<glm::mat4> doorsBefore_;
    bool everAny_ = false;
};

}  // namespace sconce::render
