#pragma once

#include "core/cube.hpp"

namespace sconce::baking {

/// The faces of a `Cubemap`: the radiance as surfaces of rising roughness mirror it, a mip for each.
std::array<PackedTexture, 6> prefilter(Cube radiance);

}  // namespace sconce::baking
