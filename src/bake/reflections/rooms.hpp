#pragma once

#include "bake/texels/texels.hpp"
#include "sconce/baked_light.hpp"

namespace sconce::baking {

/// The box of the walls around a point, glass included. A side that is open to the sky lies far away.
Bounds roomAround(const Tracer& tracer, const glm::vec3& point);

/// Adds an empty cubemap for each room that has a use for one and is not in the box of any yet. All are in level space.
void addRoomCubemaps(const Tracer& tracer, const Atlas& atlas, const TexelSet& set,
                     std::vector<BakedCubemap>& cubemaps);

/// For each material, whether a room that holds it needs a cubemap. All do if something that moves mirrors them.
std::vector<std::uint8_t> wantsCubemaps(const Scene& scene);

}  // namespace sconce::baking
