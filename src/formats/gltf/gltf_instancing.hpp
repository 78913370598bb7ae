#pragma once

#include <glm/mat4x4.hpp>

#include "formats/gltf/gltf_file.hpp"

// EXT_mesh_gpu_instancing, with which one node draws its mesh many times.

namespace sconce {

/// How many times the node draws its mesh, from the accessors' counts alone.
std::size_t copyCountOf(const GltfFile& file, int node);

/// Where each copy is within the node. One without the extension has a single copy, at its origin.
std::vector<glm::mat4> readCopies(const GltfFile& file, int node);

}  // namespace sconce
