#pragma once

#include "sconce/scene.hpp"

// What makes a terrain look good with no set-up.

namespace sconce {

/// Gives the scene's terrain generated sand, grass and rock, and snow on any high peaks, where its own heights and
/// slopes suggest. The sand follows the scene's water, so set that first.
void addDefaultLayers(Scene& scene);

/// A light breeze's waves, whose amplitudes add up to `height`.
std::vector<Wave> breezeWaves(float height);

/// The terrain and the water under a sun, a sky and haze, with default layers and a camera that looks over them.
Scene landscapeOf(Terrain terrain, std::optional<Water> water = std::nullopt);

}  // namespace sconce
