#pragma once

#include "world/state.hpp"

namespace sconce::world {

/// A door where it is shut, as a rectangle through the middle of its thickness.
struct Leaf {
    int actor = 0;
    glm::mat4 worldFromPrefab{1};
    glm::mat4 prefabFromWorld{1};
    Bounds bounds;  ///< In the prefab.
    int thinAxis = 0;

    float middle() const { return bounds.center()[thinAxis]; }
};

/// Says whether light passes between two points, as the level's walls and doors stand.
class Sightlines {
public:
    explicit Sightlines(const State& world);

    bool isWalled(const glm::vec3& from, const glm::vec3& to) const;

    /// 0 behind a wall or a leaf, or else the openness of the doorways between. `shutDoor` counts as shut.
    float clearness(const glm::vec3& from, const glm::vec3& to, int shutDoor) const;

    /// The furthest point towards `to` that stays clear of the walls.
    glm::vec3 reach(const glm::vec3& from, const glm::vec3& to) const;

    /// Null for an actor that was no door when the level began.
    const Leaf* leafOf(int actor) const;

private:
    const State& world_;
    std::vector<Leaf> leaves_;
    std::vector<Bounds> sweptBoxes_;  ///< In the world: all that each leaf passes through as it opens.
    bool anySeeThrough_ = false;
};

}  // namespace sconce::world
