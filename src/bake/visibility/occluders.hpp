#pragma once

#include "sconce/mesh.hpp"

namespace sconce::baking {

/// Joined triangles that lie in one plane and face one way.
struct Wall {
    std::vector<std::uint32_t> triangles;
    /// Convex, counter-clockwise, and wholly within the triangles: they leave every slit and keyhole open.
    std::vector<std::vector<glm::vec3>> pieces;
    bool flatShaded = true;  ///< Otherwise it is a facet of something curved.
};

/// Those that are large enough to hide something, where the mesh's unit is `metres` long.
std::vector<Wall> wallsOf(const Mesh& mesh, float metres);

}  // namespace sconce::baking
