#pragma once

#include "world/state.hpp"

namespace sconce::world {

/// A door's leaf, which is the part that moves. It counts as a rectangle through the middle of its thickness.
struct DoorLeaf {
    int actor = 0;
    glm::mat4 worldFromPrefab{1}, prefabFromWorld{1};  ///< While it is shut.
    Bounds bounds;                                     ///< In the prefab.
    int thinAxis = 0;
    Bounds swept;  ///< In the world: all that it passes through as it opens.
    /// `prefabFromWorld` as it stands now, and in the baked poses before and after that.
    glm::mat4 now{1}, poseBefore{1}, poseAfter{1};
};

/// Says whether light passes between two points, as the level's walls and doors stand.
class ProbeVisibility {
public:
    explicit ProbeVisibility(const State& world);

    /// Catches up with the doors.
    void update();

    bool hitsWall(const glm::vec3& from, const glm::vec3& to) const;

    /// 0 behind a wall or a leaf, or else the openness of the doorways between. `shutDoor` counts as shut.
    float between(const glm::vec3& from, const glm::vec3& to, int shutDoor) const;

    /// The furthest point towards `to` that stays clear of the walls.
    glm::vec3 stopAtWall(const glm::vec3& from, const glm::vec3& to) const;

    /// Null for an actor that was no door when the level began.
    const DoorLeaf* leafOf(int actor) const;

private:
    const State& world_;
    std::vector<DoorLeaf> leaves_;
    bool anySeeThrough_ = false;
};

}  // namespace sconce::world
