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
};

SkyCubes filterSky(const Sky& sky);

}  // namespace sconce::render
