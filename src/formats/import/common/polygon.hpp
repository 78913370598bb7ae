#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <glm/vec3.hpp>

namespace sconce {

/// The unit normal of the side from which the corners run anticlockwise, or zero where they span no area.
glm::vec3 polygonNormal(std::span<const glm::vec3> corners);

/// Cuts a polygon, which may be concave or bridged to holes, into triangles: `corners.size() - 2` triples of indices.
/// A convex one becomes a fan from its first corner.
void triangulate(std::span<const glm::vec3> corners, std::vector<std::uint32_t>& triangles);

}  // namespace sconce
