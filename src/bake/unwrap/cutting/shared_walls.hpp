#pragma once

#include "bake/unwrap/cutting/walls.hpp"

// A cut in a shared mesh is a cut in all of its placements, so each wall that crosses one must be dealt with another
// way:
//  - The mesh's own walls, and those of the objects that always come with it, cut the shared mesh.
//  - Where a placement is sunk in the ground or pushed a little into a wall, its hidden end is left out of the light.
//  - Props that run into each other part no rooms, and are ignored.
//  - Any other wall gives the placement a mesh of its own.

namespace sconce::baking {

/// A row of repeated props would pass for one long wall, and the floor under a field of them would be cut to bits.
void dropStoutProps(const Geometry& geometry, CrossingsByChart& crossings);

/// Drops the placements that need a mesh of their own, which leaves at least one, and adds dividers to the charts of
/// the rest. Returns the crossings to cut the shared mesh at, in its own space.
CrossingsByChart sortOutWalls(const Tracer& tracer, SharedMesh& mesh, std::vector<Chart>& charts,
                              const CrossingsByChart& crossings);

}  // namespace sconce::baking
