#pragma once

#include "bake/encode/light.hpp"
#include "bake/light_keys.hpp"

namespace sconce::baking {

/// All that a bake finds out about an unwrapped level's light, before it is compressed.
struct AllLight {
    std::vector<LightMips> pages;  ///< With every door shut and every switchable light off.
    std::vector<HdrImage> usual;   ///< Each page with the switchable lights on. Empty if that is no different.
    std::optional<ProbeGrid> probeGrid;
    std::optional<LightPlane> lightPlane;
    std::vector<LightLayer> layers;
    std::vector<BakedCubemap> cubemaps;
};

/// Runs the stages from the texels to the reflections.
AllLight bakeAllLight(const Geometry& geometry, const Atlas& atlas, const LightKeys& keys, Job& job);

}  // namespace sconce::baking
