#pragma once

#include "core/cube.hpp"

namespace sconce::baking {

/// The mips of a `BakedCubemap`: the radiance as surfaces of rising roughness mirror it. It may be negative.
/// `radiance` has the size of mip `firstMip`, and the result begins with that one.
std::vector<Cube> prefilter(Cube radiance, int firstMip);

}  // namespace sconce::baking
