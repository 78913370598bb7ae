#pragma once

#include <array>
#include <span>

#include "sconce/light.hpp"
#include "sconce/material.hpp"

// A lamp's bulb is a small closed mesh around it, which casts no shadow from it. The bake and the renderer both
// tell one by these rules.

namespace sconce {

/// A triangle near a lamp. Its corners are relative to the lamp, and counter-clockwise from its front.
struct LampFace {
    std::array<glm::vec3, 3> corners;
    const Material* material = nullptr;
};

inline bool mayHaveBulb(const Light& light) {
    return light.type == LightType::Point || light.type == LightType::Spot;
}

/// In metres, each way. Anything larger around a lamp is a room, or a box that it was shut in. So is what makes up most
/// of a tiny level.
float largestBulbIn(const glm::vec3& levelSize);

/// Whether a ray from the lamp ends on it. Glass does not count, since a coloured globe is there to tint its lamp.
bool stopsRay(const LampFace& face, const glm::vec3& direction);

/// Whether they show their only side to the lamp. Then they were made to be lit by it, as a reflector is.
bool faceLamp(std::span<const LampFace> faces);

/// Whether they stop nearly all of the lamp's light, and a spot's axis too.
bool encloseLamp(std::span<const LampFace> faces, const Light& lamp);

}  // namespace sconce
