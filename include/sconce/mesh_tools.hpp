#pragma once

#include "sconce/mesh.hpp"

// For meshes built in code. Each splits a vertex only where its triangles need different values.

namespace sconce {

/// Gives each triangle its own normal.
void makeFlatNormals(Mesh& mesh);

/// Gives each position the mean normal of the triangles around it, across UV seams too.
void makeSmoothNormals(Mesh& mesh);

/// Makes the tangents that a normal map on `uvSet` needs, as MikkTSpace does. The mesh must have normals and those UVs.
void makeTangents(Mesh& mesh, int uvSet = 0);

}  // namespace sconce
