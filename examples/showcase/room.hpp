#pragma once

#include <vector>

#include "shapes.hpp"

namespace showcase {

struct Room {
    Model model;
    std::vector<glm::vec3> bulbs;
};

/// A vaulted reading room along Z, with windows towards -X and bookcases facing them.
Room buildRoom();

}  // namespace showcase
