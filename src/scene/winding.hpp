#pragma once

#include "sconce/error.hpp"
#include "sconce/scene.hpp"

namespace sconce {

/// Warns of single-sided meshes that are inside out or wound both ways, by name and with the remedy.
/// `camera` is the one that the level's author placed, if any: it helps to tell a room from an inside-out solid.
void checkWinding(const Scene& scene, const std::optional<Camera>& camera, const WarningSink& warn);

/// The mesh with its triangles wound the other way, and its normals on the side of the new fronts.
Mesh rewound(Mesh mesh);

}  // namespace sconce
