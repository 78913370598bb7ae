#pragma once

#include <span>

#include "sconce/mesh.hpp"

namespace sconce::baking {

/// One level of detail of some of a mesh's triangles, in the order that suits the vertex cache.
struct DetailLevel {
    std::vector<std::uint32_t> indices;
    float error = 0;  ///< As `DrawPlan::Level::error`.
    bool keepsShape = true;
};

enum class Coarsening { None, KeepingShape, Any };

/// The triangles themselves, and then ever fewer over the same vertices, with the same border. `texels` is the size of
/// the mesh's part of the lightmap.
std::vector<DetailLevel> levelsOf(const Mesh& mesh, std::span<const std::uint32_t> triangles, const glm::vec2& texels,
                                  Coarsening coarsening);

}  // namespace sconce::baking
