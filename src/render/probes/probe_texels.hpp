#pragma once

#include <array>

#include "sconce/baked_light.hpp"

// A probe's light as `probes.glsl` reads it.

namespace sconce::render {

using ProbeTexels = std::array<glm::vec4, 6>;

/// The first two bands of harmonics in colour, the third as brightness alone, and the beam.
ProbeTexels harmonicTexels(const ProbeLight& light);

/// The light towards +X, -X, +Y, -Y, +Z and -Z, of which any normal needs only three.
/// McTaggart, "Half-Life 2 / Valve Source Shading", 2004.
ProbeTexels ambientCubeTexels(const ProbeLight& light);

}  // namespace sconce::render
