#pragma once

#include <vector>

#include "sconce/image.hpp"
#include "sconce/mesh.hpp"

namespace sconce::render {

/// A colour for each vertex, which is the same across a lightmap chart and most likely differs from the next chart's.
std::vector<BytePixel> chartColors(const Mesh& mesh);

}  // namespace sconce::render
