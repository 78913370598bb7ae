#pragma once

#include "game.hpp"

// Plays the game as a person would: by nothing but an `Input`.

namespace corridor {

/// The mouse's motion that turns the player to face a point.
glm::vec2 lookTowards(const Player& player, const glm::vec3& point);

/// Starts the game, hunts down each level's zombies and walks to its exit. It stays on the last screen.
void playByItself(Game& game, float seconds);

}  // namespace corridor
