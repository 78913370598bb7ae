#pragma once

#include "bake/geometry/atlas.hpp"

namespace sconce::baking {

/// Where a level is one animated model and nothing else, makes that static, so that there is something to bake.
bool freezeLoneActor(Scene& scene);

/// Adds each door as static instances where it is shut, so that it stops and reflects light. Their `actor` is the door.
void addDoorLeaves(Scene& scene);

/// Adds a mesh for the baker to trace in place of the terrain, and returns its instance, or `kNone` without one.
Index addTerrainStandIn(Scene& scene, int mostSamples);

/// Replaces the static instances of `scene`, which the geometry came from, by their unwrapped meshes: a shared
/// one, or else one for each page that an instance lies on. With kept UVs, each keeps its own mesh and place.
/// The stand-in goes, and the terrain takes its page.
void replaceWithUnwrapped(Scene& scene, const Geometry& geometry, const Atlas& atlas);

}  // namespace sconce::baking
