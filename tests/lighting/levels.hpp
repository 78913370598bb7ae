#pragma once

#include <gtest/gtest.h>

#include "sconce/bake.hpp"
#include "sconce/renderer.hpp"

// Small levels for the light of moving things, from the bake to the picture.

namespace sconce::test {

inline constexpr float kRoomHeight = 3;
inline constexpr float kRoomLength = 4;

Material lambert(const glm::vec3& albedo);

/// Six inward faces.
void addRoom(Scene& scene, const Bounds& box, const Material& material = lambert(glm::vec3(0.6f)));

/// Rooms 4 m square in a row along X from 0, with walls 0.2 m thick between them and a doorway in each of those.
Scene roomsInARow(int count);

/// Fills the doorway after a room with a door, named by that room's number, which slides up.
Actor& addDoor(Scene& scene, int afterRoom);

Light lampAt(const glm::vec3& position, float intensity = 10);

Scene baked(Scene scene, const BakeOptions& options = {.atlas = 96, .samples = 48, .targets = {Target::Float}});

glm::vec3 meanOf(const HdrImage& image);

}  // namespace sconce::test
