#pragma once

#include "bake/trace/tracer.hpp"

namespace sconce::baking {

/// One point of a surface that lies on two charts, or twice on one.
struct SeamPoint {
    std::array<glm::vec2, 2> uvs;  ///< In texels.
    std::array<Index, 2> pages;
};

/// Walks the edges of every chart and looks, with a ray, for a surface that carries on beyond. So it needs no shared
/// vertices, and finds the joins between separate objects, T-junctions and overlaps alike.
std::vector<SeamPoint> findSeams(const Tracer& tracer, const Atlas& atlas);

/// An image for each page, at one mip. A page that has no such mip has an empty one.
using PageImages = std::vector<HdrImage>;

enum class StitchScale { Linear, Logarithmic };

/// Changes the texels at the seams as little as it can, so that bilinear filtering gives the same on both sides.
void stitch(std::span<const SeamPoint> seams, int mip, StitchScale scale, PageImages& pages);

/// The mean step in brightness across the seams of the first mip, relative to the light there.
float seamError(std::span<const SeamPoint> seams, const PageImages& pages);

}  // namespace sconce::baking
