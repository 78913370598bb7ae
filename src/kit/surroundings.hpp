#pragma once

#include <vector>

#include "sconce/walker.hpp"
#include "world/collision/triangle.hpp"
#include "world/state.hpp"

namespace sconce::kit {

using world::Triangle;

/// What a walker may meet within one short step. Places are those of its feet, from where the step began.
class Surroundings {
public:
    /// The gap that it keeps from every surface, so that rounding never puts it inside one.
    static constexpr float kSkin = 0.002f;

    struct Impact {
        float share = 0;  ///< Of the way.
        glm::vec3 normal{0};
    };

    /// `reach` is the furthest that the feet will go along each axis. An `ignored` instance is left out with all
    /// other parts of its actor.
    Surroundings(const world::State& world, const WalkerOptions& options, const glm::dvec3& feet,
                 const glm::vec3& reach, int ignored = -1);

    /// The first thing that the capsule would touch, leaving out whatever it moves along or away from.
    std::optional<Impact> sweep(const glm::vec3& feet, const glm::vec3& way) const;
    /// The move that takes it out of what it is deepest in, if it is in anything.
    std::optional<glm::vec3> escape(const glm::vec3& feet) const;
    /// The height of the highest point that it stands on, if any.
    std::optional<float> footing(const glm::vec3& feet) const;
    /// One for each triangle that it touches, in world space.
    std::vector<Contact> contactsAt(const glm::vec3& feet) const;

    bool isWalkable(const glm::vec3& normal) const { return normal.y >= leastUpright_; }

private:
    struct Obstacle {
        Triangle triangle;
        Bounds bounds;
        float thickness = 0;  // A character is a collapsed triangle, swollen by this.
        int instance = -1;
    };

    struct Approach {
        float gap = 0;
        glm::vec3 normal{0};
        glm::vec3 point{0};
    };

    void add(Triangle triangle, int instance, float thickness = 0);
    void addMoving(int index, const Bounds& bounds);
    Bounds boundsAt(const glm::vec3& feet) const;
    Approach approach(const Obstacle& obstacle, const glm::vec3& feet) const;
    bool bears(const Obstacle& obstacle, const Approach& near) const;

    const world::State& world_;
    const WalkerOptions& options_;
    glm::dvec3 origin_;
    float leastUpright_;
    Bounds region_;
    std::vector<Obstacle> obstacles_;
};

/// The place nearest to `point` where such a walker stands clear of walls, ceilings and edges, if there is one.
/// A place that is shut away out of sight is a last resort.
/// It looks at every triangle, so it is not for each frame, nor for a level with a terrain.
std::optional<glm::vec3> nearestFloor(const world::State& world, const glm::vec3& point, const WalkerOptions& walker);

}  // namespace sconce::kit
