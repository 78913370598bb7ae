#pragma once

#include "sconce/mesh.hpp"

namespace sconce {

/// Triangles that are joined along their edges, by position.
struct Shell {
    Bounds bounds;
    std::uint32_t firstTriangle = 0;
    double area = 0;
    double volume = 0;      ///< Negative where the fronts face inwards. It means little unless the shell `encloses`.
    bool encloses = false;  ///< It is closed, or has only small holes.
    int sharedEdges = 0;    ///< Those that exactly two triangles meet at.
    int clashingEdges = 0;  ///< Shared edges at which a front meets a back.
    int oddEdges = 0;       ///< Those at a hole, or where three or more triangles meet.
    std::uint32_t clashingTriangle = 0;  ///< One beside a clashing edge, if there is any.
};

/// Needs only positions and indices.
std::vector<Shell> findShells(const Mesh& mesh);

}  // namespace sconce
