#pragma once

#include <span>

#include "core/cube.hpp"

namespace sconce::render {

/// A cubemap as one flat image, so that many can be the layers of one texture: neither GL 3.3 nor ES 3.0 has arrays
/// of cubes. The faces towards +X, +Y and +Z lie side by side, with the opposite ones below them.
struct CubemapAtlas {
    PackedTexture texture;
    float meanBrightness = 0;
};

CubemapAtlas atlasOf(std::span<const Cube> mips);

}  // namespace sconce::render
