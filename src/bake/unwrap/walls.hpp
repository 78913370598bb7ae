#pragma once

#include "bake/unwrap/cutter.hpp"

// Filtering would carry light under a thin wall that stands on a chart, so the chart is cut there.

namespace sconce::baking {

/// A place where a chart passes under a thin wall.
struct Crossing {
    glm::vec3 entry;   ///< On the wall's near face.
    glm::vec3 exit;    ///< On its far face.
    glm::vec3 normal;  ///< Of the near face.
    float length;      ///< How much of the wall this stands for.
};

/// Sweeps rays over a chart, to find the walls on it that are less than `thickness` metres through.
std::vector<Crossing> findCrossings(const Tracer& tracer, const std::vector<Chart>& charts, Index chart,
                                    float thickness);

/// Cuts the chart along the walls that its crossings belong to, longest first.
void cutAtWalls(Cutter& cutter, const Geometry& geometry, const std::vector<Chart>& charts, Index chart,
                std::vector<Crossing> crossings);

}  // namespace sconce::baking
