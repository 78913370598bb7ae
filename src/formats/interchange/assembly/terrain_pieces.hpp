#pragma once

#include "sconce/scene.hpp"

namespace sconce {

/// The scene's terrain as a mesh in world space, with its layers' colours at its vertices, and with lightmap UVs.
Mesh lightmappedTerrain(const Scene& scene, int pageSide);

/// Splits the faces of a mesh that has a terrain's planar lightmap UVs along its cuts, and moves each piece's UVs to
/// where its light is stored.
void followLightmapCuts(Mesh& mesh, const LightmapCuts& cuts, int pageSide);

}  // namespace sconce
