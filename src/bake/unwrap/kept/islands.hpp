#pragma once

#include <functional>
#include <span>

#include "bake/geometry/atlas.hpp"
#include "sconce/error.hpp"

// Lays out an atlas around UVs that must stay as they are. Each of their islands is a chart, even where it runs over
// a crease or on to another mesh.

namespace sconce::baking {

/// For each face, the first face of its island, or `kNone` if its UVs are not kept.
std::vector<Index> findIslands(const Geometry& geometry);

/// Adds a chart for each island, with its page.
void addIslands(Geometry& geometry, std::span<const Index> islands, std::vector<Chart>& charts);

/// The side of each model's page. `sideFor` is given the square metres that a whole page of its UVs stands for.
std::vector<int> sidesOfKeptPages(const Geometry& geometry, const std::function<int(float area)>& sideFor);

/// In metres, over all the islands. It is 0 if there are none.
float usualKeptTexelSize(const Geometry& geometry, const std::vector<int>& sides);

/// Adds the models' pages, which must come first, and takes the islands' UVs to texels.
void addKeptPages(Geometry& geometry, const std::vector<int>& sides, Atlas& atlas, const WarningSink& warn);

/// A model's page has room for one side of a face. This moves the islands of twin faces to a copy of that page.
void addPagesForBacks(const Geometry& geometry, Atlas& atlas);

}  // namespace sconce::baking
