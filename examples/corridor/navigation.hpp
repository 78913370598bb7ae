#pragma once

#include <memory>

#include "sconce/collision.hpp"

class dtNavMesh;
class dtNavMeshQuery;

namespace corridor {

/// Finds ways over a level's floors, with Recast and Detour. Doors are no part of the level, so ways lead through them.
class Navigation {
public:
    /// Throws `Error` if there is nowhere to walk.
    explicit Navigation(const sconce::CollisionMesh& level);

    /// Where to head for now, on the way from one place to another.
    glm::vec3 nextCorner(const glm::vec3& from, const glm::vec3& to) const;

private:
    std::shared_ptr<dtNavMesh> mesh_;
    std::shared_ptr<dtNavMeshQuery> query_;
};

}  // namespace corridor
