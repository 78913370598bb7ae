#pragma once

#include "workshop/shapes.hpp"

// Each piece stands on the origin and faces +Z. What hangs on a wall has its back at Z = 0.

namespace workshop {

inline constexpr glm::vec3 kSconceBulb{0, 0.17f, 0.17f};

Model sofa(float width, int seats, const std::string& cloth);
Model chair();
Model readingTable();
Model coffeeTable();
Model vase(float height, const std::string& glaze);
Model pottedTree(int seed);
Model wallSconce();
Model framedPainting();

/// Books side by side from X = 0, with their spines near Z = 0.
Model bookRow(float length, int seed);

}  // namespace workshop
