#pragma once

#include <optional>

#include "assets/animation/rig.hpp"

namespace sconce::world {

/// The travel along the ground that a clip gives its model: that of the topmost node which it moves.
class RootMotion {
public:
    /// Absent if the clip moves no node.
    static std::optional<RootMotion> of(const Prefab& prefab, const Clip& clip);

    /// From the clip's start to a time within it, in the prefab's space.
    glm::vec3 travelBy(const Clip& clip, float time) const;
    /// Takes that out of the poses which the clip has given.
    void hold(const Clip& clip, float time, std::span<NodePose> poses) const;

private:
    std::size_t channel_ = 0;
    glm::mat3 prefabFromParent_{1};
};

}  // namespace sconce::world
