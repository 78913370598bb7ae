#pragma once

#include "bake/visibility/coarsening.hpp"

namespace sconce::baking {

struct TriangleCluster {
    std::vector<std::uint32_t> triangles;
    std::vector<DetailLevel> levels;
};

/// Divides a mesh into parts that are small enough to be hidden whole, with neighbours next to each other in the list.
/// The triangles of one have the same `coarsening`. The mesh's unit is `metres` long.
std::vector<TriangleCluster> clustersOf(const Mesh& mesh, const std::vector<Coarsening>& coarsening, float metres,
                                        const glm::vec2& texels);

}  // namespace sconce::baking
