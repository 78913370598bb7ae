#pragma once

#include <optional>

#include "bake/texels/texels.hpp"

// Finds where on the faces each texel's light is measured.

namespace sconce::baking {

/// The standard 8x multisampling pattern, in sixteenths from a texel's centre. No two share a row or a column.
inline constexpr std::array<glm::vec2, kSitesPerTexel> kSitePattern{
    {{1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7}}};

inline constexpr int kSiteTileSide = 64;

/// A square of a page, and the faces that touch it.
struct Tile {
    Index page = 0;
    glm::ivec2 corner{0};
    std::vector<Index> faces;
};

std::vector<Tile> binIntoTiles(const Geometry& geometry, const Atlas& atlas);

/// The tile's texels. Those that a face touches have all of their sites, and the rest have none.
Image<Texel> rasterizeSites(const Geometry& geometry, const Atlas& atlas, const Tile& tile);

/// Whether a few rays find nothing on or near a 4x4 block, whose texels are listed from its middle outwards.
bool isInTheOpen(const Tracer& tracer, const Atlas& atlas, std::span<const Texel> block);

/// Keeps the darkness inside and under things from being filtered out onto the surface around them.
/// A site inside a solid moves to the nearest open spot of its surface, and one closely covered is dropped.
void unbury(const Tracer& tracer, const Atlas& atlas, std::span<Texel> texels);

/// How far a point lies below the traced terrain. Negative above it, and nothing where there is none.
std::optional<float> depthInGround(const Tracer& tracer, const glm::vec3& point);

/// Moves the sites that are sunk in the terrain up their surface, to just above the ground. Returns whether any was.
/// Down there they would see the sky from beneath, and they do show: the drawn ground is not quite the traced one.
bool raiseAboveGround(const Tracer& tracer, const Atlas& atlas, std::span<Texel> texels);

}  // namespace sconce::baking
