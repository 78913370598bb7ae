#pragma once

#include "bake/trace/tracer.hpp"
#include "bake/unwrap/cutting/cutter.hpp"

// Filtering would carry light under a thin wall that stands on a chart, so the chart is cut there.

namespace sconce::baking {

/// A place where a chart passes under a thin wall.
struct Crossing {
    glm::vec3 entry;   ///< On the wall's near face, a little above the chart.
    glm::vec3 exit;    ///< On its far face.
    glm::vec3 normal;  ///< Of the near face.
    glm::vec3 up;      ///< The chart's normal.
    glm::vec3 toFoot;  ///< Down the wall, to the chart.
    float length;      ///< How much of the wall this stands for.
    Index face;        ///< The wall's near face.
    bool isPanel;      ///< The wall is a panel that parts two places, however short, and no post or kerb.

    /// On the chart, under the middle of the wall.
    glm::vec3 foot() const { return (entry + exit) / 2.0f + toFoot; }
};

using CrossingsByChart = std::vector<std::vector<Crossing>>;

/// In metres.
struct WallSearch {
    float texelSize;
    float thickness;  ///< The most that a wall may be through.
    float spacing;    ///< Between the rays, which may miss a wall that is shorter.
};

/// In texels. Under a thicker wall there is room for the texels of both sides, in every mip.
inline float thickestWall(const Grid& grid) {
    return 2 * grid.reach() + 1;
}

/// Sweeps rays over some faces of one chart, to find the walls on them.
std::vector<Crossing> findCrossings(const Tracer& tracer, const std::vector<Chart>& charts,
                                    std::span<const Index> faces, const WallSearch& search);

/// A wall passes over a groove, as between the tiles of a kit, and light must not be filtered along that either.
/// This looks along the foot of each chart's walls. The charts of the grooves there get crossings and dividers.
void addGrooveCrossings(const Tracer& tracer, std::vector<Chart>& charts, CrossingsByChart& crossings);

/// How far a point lies before the cut that a wall needs.
float heightAbove(const Crossing& wall, const glm::vec3& point);

/// Takes out the crossings of the longest wall that is worth a cut on a chart of this width, and returns one of them.
std::optional<Crossing> takeLongestWall(std::vector<Crossing>& crossings, float texelSize,
                                        float chartWidth = std::numeric_limits<float>::infinity());

std::vector<Crossing> takeThoseBefore(const Crossing& wall, std::vector<Crossing>& crossings);

/// Cuts each chart along the walls that its crossings belong to, longest first, unless it is shared.
void cutAtWalls(Cutter& cutter, const Geometry& geometry, const std::vector<Chart>& charts, CrossingsByChart crossings);

// A cut in a shared mesh is a cut in all of its placements, so each wall that crosses one needs another answer:
//  - The mesh's own walls, and those of the objects that always come with it, cut the shared mesh.
//  - Where a placement is sunk in the ground or pushed a little into a wall, its hidden end is left out of the light.
//  - Props that run into each other part no rooms, and are ignored.
//  - Any other wall gives the placement a mesh of its own.

/// A row of repeated props would pass for one long wall, and the floor under a field of them would be cut to bits.
void dropStoutProps(const Geometry& geometry, CrossingsByChart& crossings);

/// Drops the placements that need a mesh of their own, which leaves at least one, and adds dividers to the charts of
/// the rest. Returns the crossings to cut the shared mesh at, in its own space.
CrossingsByChart sortOutWalls(const Tracer& tracer, SharedMesh& mesh, std::vector<Chart>& charts,
                              const CrossingsByChart& crossings);

}  // namespace sconce::baking
