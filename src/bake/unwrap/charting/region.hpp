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

/// Lays a connected region flat, as nearly rigid as it goes: a position in metres for each corner of each face.
/// The result is empty where the region is plainly too curved, and may be stretched or folded otherwise.
std::vector<glm::vec2> flatten(const Geometry& geometry, const Region& region);

/// Whether next to no area of a flattened region is stretched or squeezed by more than about a third.
bool hasLittleStretch(const Geometry& geometry, const Region& region, std::span<const glm::vec2> uvs);

/// Whether a face is turned over or the outline crosses itself, by more than `tolerance` metres.
bool overlapsItself(const Region& region, std::span<const glm::vec2> uvs, float tolerance);

}  // namespace sconce::baking
