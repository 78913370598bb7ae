#pragma once

#include <vector>

#include "gpu/device.hpp"
#include "sconce/mesh.hpp"

namespace sconce::render {

/// Triangles that lie near each other, to be culled and sorted together.
struct MeshPiece {
    gpu::IndexRange range;
    Bounds bounds;
};

struct PiecedMesh {
    std::vector<std::uint32_t> indices;  ///< Piece after piece. Within each, triangles keep their order.
    std::vector<MeshPiece> pieces;
};

PiecedMesh splitIntoPieces(const Mesh& mesh, std::size_t maxTriangles);

}  // namespace sconce::render
