#pragma once

#include <filesystem>

#include "workshop/shapes.hpp"

namespace corridor {

using namespace workshop;

struct House {
    Model rooms;
    Model polishedFloor;  ///< Apart, so that the level can make a mirror of it.
};

/// Builds the rooms, doorways and windows that a plan lists, as seen from inside. Throws `Error` for a bad plan.
House buildHouse(const std::filesystem::path& plan);

/// A profile of (depth, height) points, rising, drawn along X on a wall that faces +Z.
Mesh moulding(const Outline& profile, float left, float right);

}  // namespace corridor
