#pragma once

#include "render/drop_shadows/footprints.hpp"

namespace sconce::render {

struct DecalCorner {
    glm::vec3 offset;  ///< From the footprint's base.
    float share;       ///< Of the darkness. It falls to 0 as a floor steepens into a wall.
    bool onTerrain;
};

/// On how many of its sides a floor of this material takes a drop shadow.
int sidesThatTakeShadows(const Material& material);

/// Upward triangles, cut from the baked floors that a footprint's shadow falls on. It falls on a point if a line from
/// the thing's middle gets there, going sideways and then straight down; so never beyond a wall or through a floor.
std::vector<DecalCorner> decalFor(const Footprint& footprint, const world::State& world);

}  // namespace sconce::render
