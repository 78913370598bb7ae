#pragma once

#include <vector>

#include "workshop/shapes.hpp"

namespace showcase {

using namespace workshop;

struct Room {
    Model model;
    Model shell;  ///< The building's outside, which keeps the sky off whatever is sunk into the walls.
    std::vector<glm::vec3> bulbs;
};

/// A vaulted reading room along Z, with windows towards -X and bookcases facing them.
Room buildRoom();

}  // namespace showcase
