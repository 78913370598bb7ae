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

}  // namespace sconce::baking
