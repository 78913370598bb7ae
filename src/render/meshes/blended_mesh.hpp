#pragma once

#include <array>
#include <span>

#include "render/draw_scene/gpu_mesh.hpp"

namespace sconce::render {

/// A mesh in the pieces that blending puts in order: each large flat sheet, and last whatever is left.
struct BlendedMesh {
    struct Piece {
        gpu::IndexRange range;
        Bounds bounds;
        bool flat = false;
        /// The normal, to one side or the other, of a sheet or of a mesh that is a thin slab. Otherwise zero.
        glm::vec3 facing{0};
        std::array<glm::vec3, 8> corners{};  ///< Of a box around it, which is turned as the mesh's largest sheet is.
    };

    std::vector<std::uint32_t> indices;
    std::vector<Piece> pieces;
    /// Its faces are there twice, once for each side, as a bake leaves double-sided ones.
    bool hasBothSides = false;
};

BlendedMesh splitIntoSheets(const Mesh& mesh);

/// Orders triangles by their nearest points, which unlike their middles also suit long thin ones, as in a curtain.
/// Returns the distance to the nearest of all.
float sortFarToNear(std::span<std::uint32_t> indices, const std::vector<glm::vec3>& positions, const glm::vec3& eye);

}  // namespace sconce::render
