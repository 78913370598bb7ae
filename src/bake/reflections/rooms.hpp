#pragma once

#include "bake/texels/texels.hpp"
#include "sconce/baked_light.hpp"

namespace sconce::baking {

/// An empty cubemap at the point, with the box of the walls around it, glass included. A side that is open to the sky
/// lies far away. The box is turned as the walls are, unless a `turn` is given.
BakedCubemap roomAround(const Tracer& tracer, const glm::vec3& point, std::optional<float> turn = {});

/// Where a point would be if the room were not turned, which is what its `box` is to be compared with.
glm::vec3 unturned(const glm::vec3& point, const BakedCubemap& room);

/// Adds an empty cubemap for each room that has a use for one and is not in the box of any yet. All are in level space.
void addRoomCubemaps(const Tracer& tracer, const Atlas& atlas, const TexelSet& set,
                     std::vector<BakedCubemap>& cubemaps);

/// For each material, whether a room that holds it needs a cubemap. All do if something that moves mirrors them.
std::vector<std::uint8_t> wantsCubemaps(const Scene& scene);

}  // namespace sconce::baking
