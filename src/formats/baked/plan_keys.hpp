#pragma once

#include "formats/common/json_node.hpp"
#include "sconce/mesh.hpp"

namespace sconce {

class GltfFile;

/// Gives the mesh the `DrawPlan` that its primitive's `extras.sconce` describes.
void readPlan(const JsonNode& keys, const GltfFile& file, Mesh& mesh);

}  // namespace sconce
