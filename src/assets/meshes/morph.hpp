#pragma once

#include <span>
#include <vector>

#include "sconce/mesh.hpp"

// Meshes blended with their morph targets. `weights` is empty, or has one for each target.

namespace sconce {

/// A vertex shader is sure of 16 KiB in a block, and takes 16 bytes for each.
inline constexpr std::size_t kMostMorphTargets = 1024;

/// As the vertex shader places them, before any skin does.
std::vector<glm::vec3> morphedPositions(const Mesh& mesh, std::span<const float> weights);

/// The mesh in that shape, and without targets.
Mesh morphed(Mesh mesh, std::span<const float> weights);

/// Gives each triangle its own normal, in the mesh and in each of its targets.
void makeFlatMorphNormals(Mesh& mesh);

/// Says how far a mesh reaches under any weights, without looking at a vertex.
class MorphBounds {
public:
    MorphBounds() = default;
    explicit MorphBounds(const Mesh& mesh);

    /// Around all that the weights add to a position.
    Bounds ofOffsets(std::span<const float> weights) const;
    /// Around all positions. It is exact at rest, and where one target is at full weight.
    Bounds ofShape(std::span<const float> weights) const;

private:
    Bounds base_;
    std::vector<Bounds> offsets_, shapes_;  // For each target.
};

}  // namespace sconce
