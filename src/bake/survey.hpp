#pragma once

#include "bake/gather/incoming.hpp"
#include "bake/texels/texels.hpp"

// What a bake tells its user about the level.

namespace sconce::baking {

void reportAtlas(const Geometry& geometry, const Atlas& atlas, Job& job);

/// Counts the texels, and warns of meshes that are mostly buried or hardly have any.
void reportTexels(const Geometry& geometry, const Atlas& atlas, const TexelSet& set, Job& job);

/// Warns of lamps that are shut inside something.
void reportLamps(const Tracer& tracer, const Atlas& atlas, Job& job);

void reportLayers(std::span<const LightLayer> layers, Job& job);

}  // namespace sconce::baking
