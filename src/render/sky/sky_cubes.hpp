#pragma once

#include <vector>

#include "gpu/texture.hpp"
#include "sconce/light.hpp"

namespace sconce::render {

/// A sky, filtered for lighting.
struct SkyCubes {
    /// What the texels are multiplied by. They average 1, so that half floats hold a sky of any brightness.
    float scale = 0;
    /// Mip m is the reflection in a surface of roughness (m / the last mip)^2.
    std::vector<gpu::CubeFaces> radiance;
    gpu::CubeFaces irradiance;  ///< Divided by pi, by the direction of the normal.
    /// Nearly the same, as the factors of 1, x, y, z, xy, yz, zx, x^2 - z^2 and 3y^2 - 1.
    std::array<glm::vec4, 9> harmonics{};
};

SkyCubes filterSky(const Sky& sky);

}  // namespace sconce::render
