#pragma once

#include "formats/obj/obj_parser.hpp"

namespace sconce {

/// One mesh for each of the file's parts, in which corners share a vertex wherever all their attributes agree.
/// A corner without a normal gets that of its smoothing group, or else that of its face.
std::vector<Mesh> buildMeshes(ObjFile& file);

}  // namespace sconce
