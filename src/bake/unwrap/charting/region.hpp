#pragma once

#include <span>

#include "bake/geometry/geometry.hpp"

namespace sconce::baking {

/// Faces, and the edges across which a chart may run. Edge k of a face goes from its corner k to the next.
struct Region {
    std::vector<Index> faces;
    /// For edge k of `faces[i]`, at 3 * i + k: the same edge's number in the face beyond it, or `kNone`.
    std::vector<Index> opposites;

    Index size() const { return static_cast<Index>(faces.size()); }
};

/// All faces but the terrain's and the repeats', joined within an instance where light is continuous across their edge.
/// Creases between faces smaller than `finestDetail` are joined too, since no texel could show them.
Region joinSmoothFaces(const Geometry& geometry, float finestDetail);

/// The connected parts of a region, each within one of the `groups`: a number for each face, or none at all.
std::vector<Region> connectedParts(const Region& region, std::span<const Index> groups = {});

/// Splits a connected region of several faces, so that the parts are less curved.
std::vector<Region> splitRegion(const Geometry& geometry, const Region& region);

}  // namespace sconce::baking
