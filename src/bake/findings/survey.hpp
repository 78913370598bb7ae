#pragma once

#include "bake/findings/rough_light.hpp"
#include "sconce/baked_level.hpp"

namespace sconce::baking {

/// A finding in level space, before it has an eye.
struct Fault {
    BakeReport::Finding::Kind kind{};
    std::string object;
    glm::vec3 position{0};
    glm::vec3 towardsEye{0};  ///< The side that it shows on.
    float size = 0;           ///< In metres. The eye stands back so as to see about this much.
    float weight = 0;         ///< Ranks the faults of one kind.
    std::string advice;
};

/// What the checks share.
struct Survey {
    Survey(const Tracer& levelTracer, const Atlas& levelAtlas, std::span<const Light> lights);

    /// The instance's own name, or else its mesh's.
    std::string nameOf(Index instance) const;
    /// Spread evenly over the faces' area.
    std::vector<SurfacePoint> pointsOn(std::span<const Index> faces, int count) const;
    glm::vec3 eyeFor(const Fault& fault) const;

    const Tracer& tracer;
    Tracer sight;  ///< It meets what casts no shadow too.
    const Geometry& geometry;
    const Atlas& atlas;
    RoughLight light;
    /// About how many places a check may try. It grows with the pages, as the cost of the bake does.
    std::size_t budget;
};

}  // namespace sconce::baking
