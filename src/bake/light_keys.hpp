#pragma once

#include "bake/inputs.hpp"

namespace sconce::baking {

/// The keys of the stages that light an unwrapped level. Each holds the keys of the stages that it builds on.
struct LightKeys {
    LightKeys(const Geometry& geometry, const Atlas& atlas, Job& job);

    Key texels;
    Key lamps;
    Key links;
    Key gathered;  ///< And denoised.
    Key all;       ///< With the probes, the layers, the mips and the cubemaps.
};

}  // namespace sconce::baking
