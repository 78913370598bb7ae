#pragma once

#include <algorithm>

#include <glm/geometric.hpp>

#include "sconce/terrain.hpp"

// A terrain in the coordinates of its samples, where cell (x, z) spans x to x + 1 and z to z + 1.

namespace sconce {

inline glm::ivec2 lastSampleOf(const Terrain& terrain) {
    return {terrain.heights.width - 1, terrain.heights.height - 1};
}

inline glm::vec2 cellSizeOf(const Terrain& terrain) {
    return terrain.size / glm::vec2(lastSampleOf(terrain));
}

/// The height within a cell's two triangles, given its corners and a place from (0, 0) to (1, 1).
inline float heightInCell(float h00, float h10, float h01, float h11, float x, float z) {
    return x > z ? h00 + x * (h10 - h00) + z * (h11 - h10) : h00 + z * (h01 - h00) + x * (h11 - h01);
}

/// The rise for each metre along X and Z, from the samples that lie `reach` to each side.
inline glm::vec2 gradientAt(const Image<float>& heights, const glm::vec2& cellSize, int x, int z, int reach = 1) {
    const int left = std::max(x - reach, 0), right = std::min(x + reach, heights.width - 1);
    const int back = std::max(z - reach, 0), front = std::min(z + reach, heights.height - 1);
    return {(heights.at(right, z) - heights.at(left, z)) / (cellSize.x * static_cast<float>(right - left)),
            (heights.at(x, front) - heights.at(x, back)) / (cellSize.y * static_cast<float>(front - back))};
}

inline glm::vec3 normalFromGradient(const glm::vec2& gradient) {
    return glm::normalize(glm::vec3(-gradient.x, 1, -gradient.y));
}

}  // namespace sconce
