#pragma once

#include "sconce/scene.hpp"

namespace sconce::exporting {

/// Splits the faces of a mesh that has a terrain's planar lightmap UVs along its cuts, and moves each piece's UVs to
/// where its light is stored.
void followLightmapCuts(Mesh& mesh, const LightmapCuts& cuts, int pageSide);

}  // namespace sconce::exporting
