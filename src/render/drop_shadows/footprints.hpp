#pragma once

#include <vector>

#include "world/state.hpp"

namespace sconce::render {

/// The outline of a moving thing from above, as a rounded rectangle, and the shadow that it drops. In metres.
struct Footprint {
    glm::vec3 base{0};     ///< The middle of its underside.
    glm::vec2 axis{1, 0};  ///< Its first side, along X and Z.
    glm::vec2 halfSize{0};
    float lift = 0;      ///< Floors up to this far above the base take the shadow: a stair, or a slope.
    float reach = 0;     ///< It has faded out this far below the base.
    float penumbra = 0;  ///< To each side of the outline, where it touches the floor. It doubles over `reach`.
    float darkness = 0;

    /// Along its two sides, from its middle.
    glm::vec2 placeOf(const glm::vec3& offset) const {
        return {offset.x * axis.x + offset.z * axis.y, offset.z * axis.x - offset.x * axis.y};
    }
    glm::vec2 shadowHalfSize() const { return halfSize + 2 * penumbra; }
    /// Around all that the shadow can fall on.
    Bounds shadowBounds() const;

    bool operator==(const Footprint&) const = default;
};

/// One for each visible actor that asks for a drop shadow, and for each other dynamic object.
std::vector<Footprint> footprintsIn(const world::State& world);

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
