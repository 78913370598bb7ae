#pragma once

#include "sconce/baked_light.hpp"

namespace sconce::render {

/// A cubemap as one flat image, so that many can be the layers of one texture: neither GL 3.3 nor ES 3.0 has arrays
/// of cubes. The faces towards +X, +Y and +Z lie side by side, with the opposite ones below them.
struct CubemapAtlas {
    PackedTexture texture;
    float meanBrightness = 0;
};

/// Throws `Error` unless the faces are Rgb9E5 or Rgba16F.
CubemapAtlas atlasOf(const Cubemap& cubemap);

}  // namespace sconce::render
