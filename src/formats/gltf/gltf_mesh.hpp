#pragma once

#include "formats/gltf/gltf_file.hpp"
#include "sconce/mesh.hpp"

namespace sconce {

struct PrimitiveOptions {
    std::array<int, 2> uvSets{0, 1};  ///< The `TEXCOORD_n` that become the mesh's two UV sets.
    int lightmapUvs = -1;             ///< The same for its lightmap UVs, if any.
    std::span<const double> morphWeights;
    std::size_t jointCount = 0;  ///< Of its skin. Without one, its joints are not read.
};

/// The primitive's triangles. Points and lines give an empty mesh.
Mesh readPrimitive(const GltfFile& file, int meshIndex, const tinygltf::Primitive& primitive,
                   const PrimitiveOptions& options);

}  // namespace sconce
