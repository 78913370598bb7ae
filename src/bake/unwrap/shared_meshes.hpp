#pragma once

#include <span>

#include "bake/geometry/atlas.hpp"

// A repeated mesh is charted, cut and packed once. The level's geometry still has the faces of every placement, since
// each has its own light, and these functions carry the work between the two.

namespace sconce::baking {

/// One for each of the geometry's repeats, with no charts yet.
std::vector<SharedMesh> makeSharedMeshes(const Geometry& geometry);

/// Gives each placement charts like the mesh's, at its own size. With those it could be laid out like any object.
void copyCharts(SharedMesh& mesh, Geometry& geometry, std::vector<Chart>& charts);

/// Marks the sides of the mesh's charts that its placements show.
void uniteSeenSides(SharedMesh& mesh, std::span<const Chart> charts);

/// Gives each placement the faces and charts of the packed mesh, in its own rectangle.
void fillRectangles(const SharedMesh& mesh, Geometry& geometry, Atlas& atlas);

}  // namespace sconce::baking
