#pragma once

#include "io/level/gltf_file.hpp"
#include "sconce/mesh.hpp"

namespace sconce {

struct PrimitiveOptions {
    int secondUvs = 1;     ///< The `TEXCOORD_n` that becomes the mesh's second UV set.
    int lightmapUvs = -1;  ///< The same for its lightmap UVs, if any.
    std::span<const double> morphWeights;
    std::span<const glm::mat4> worldFromBindPose;  ///< For each joint of its skin, if it has one.
};

/// The primitive's triangles, posed as `options` say. Points and lines give an empty mesh.
Mesh readPrimitive(const GltfFile& file, int meshIndex, const tinygltf::Primitive& primitive,
                   const PrimitiveOptions& options);

/// Where a node is within its parent.
glm::dmat4 localTransformOf(const GltfFile& file, int nodeIndex);

}  // namespace sconce
