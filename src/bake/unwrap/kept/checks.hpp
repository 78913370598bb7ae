#pragma once

#include <span>

#include "bake/geometry/geometry.hpp"
#include "sconce/error.hpp"

// Whether the UVs that a model came with can hold its light. Each check throws an `Error` that names the mesh.

namespace sconce::baking {

/// As `Geometry::keptPages`, for a scene with no door leaves or terrain stand-in yet.
/// Throws if a static mesh has no UVs to keep, or some that are off the page.
std::vector<Index> pagesOfModels(const Scene& scene);

/// Throws if a mesh's UVs have no area, or if two faces of one page overlap. The faces' UVs must run from 0 to 1.
/// `islands` is from `findIslands`.
void checkKeptFaces(const Geometry& geometry, std::span<const Index> islands, const WarningSink& warn);

/// What to call an instance, by both its own name and its mesh's, since tools show one or the other.
std::string describeFully(const Scene& scene, Index instance);

}  // namespace sconce::baking
