#pragma once

#include "bake/canvas/canvas.hpp"
#include "bake/relight/changes.hpp"

// Brings the last bake's canvas up to date.

namespace sconce::baking {

/// For each address, from 0 where it keeps the last bake's light to 255 where it takes only the new.
std::vector<std::uint8_t> relightWeights(const Atlas& atlas, const Cells& cells, const Changes& changes);

/// Adds the sketch's gains to the light.
void addGains(const Atlas& atlas, const Cells& cells, const Changes& changes, Canvas& canvas);

/// The radiance of each address that keeps its light. The rest are black. With no weights, all keep it.
std::vector<glm::vec3> keptRadiance(const Atlas& atlas, const Sketch& sketch, std::span<const std::uint8_t> weights,
                                    const Canvas& canvas);

/// For each patch of a part of the level, what the cells around it have glimpsed.
std::vector<std::vector<Glimpse>> glimpsesOfCells(const Sketch& sketch, const SkySampler& sky, const TexelSet& set);

/// Lays a canvas of the relit texels over it.
void blendIn(const Atlas& atlas, std::span<const std::uint8_t> weights, const Canvas& relit, Canvas& canvas);

}  // namespace sconce::baking
