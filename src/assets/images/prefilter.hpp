#pragma once

#include <vector>

#include "core/cube.hpp"

// Cubemaps as rough surfaces mirror them. Karis, "Real Shading in Unreal Engine 4", 2013.

namespace sconce {

struct CubeTexel {
    glm::vec3 direction;
    float solidAngle;  ///< Up to a constant.
    glm::vec3 radiance;
};

std::vector<CubeTexel> texelsOf(const Cube& cube);

/// Weighs the radiance by a GGX lobe seen head on. At a roughness of 1 the lobe is the cosine.
Cube convolved(const Cube& radiance, int side, float roughness);

/// A chain of mips down to 4x4, of which mip m of n is for a roughness of (m / (n - 1))^2. The radiance may be
/// negative. It has the size of mip `firstMip`, and the result begins with that one.
std::vector<Cube> prefilter(Cube radiance, int firstMip = 0);

}  // namespace sconce
