#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace sconce {

/// A world drops its oldest decal to make room for more than this.
inline constexpr int kMostDecals = 256;

/// A picture that is pressed onto the surfaces in a box, and lit as they are.
struct Decal {
    int material = 0;  ///< Its maps span the decal once. Give it an alpha mode, unless it is to be a rectangle.
    glm::vec3 position{0};
    glm::vec3 normal{0, 1, 0};  ///< Out of the surface.
    glm::vec2 size{0.2f};       ///< In metres.
    float turn = 0;             ///< In degrees, anticlockwise. At 0 it stands upright on a wall.
    float depth = size.x / 2;   ///< How far it reaches before and behind `position`.
};

}  // namespace sconce
