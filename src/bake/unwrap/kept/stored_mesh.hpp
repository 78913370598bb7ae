#pragma once

#include "sconce/material.hpp"
#include "sconce/mesh.hpp"

namespace sconce::baking {

/// The mesh as a level with kept UVs stores it: as its file had it, with lightmap UVs.
/// Where loading split vertices to make tangents, those go again, and whoever draws the mesh makes them anew.
Mesh storedWithKeptUvs(Mesh mesh, const Material& material);

}  // namespace sconce::baking
