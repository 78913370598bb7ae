#pragma once

#include "sconce/particles.hpp"

// Bursts of particles. The fire in the lounge never goes out, so it is in the level instead.

namespace corridor {

void showMuzzleFlash(sconce::Particles& particles, const glm::vec3& muzzle, const glm::vec3& forward);

/// Sparks and dust, off a wall.
void showRicochet(sconce::Particles& particles, const glm::vec3& position, const glm::vec3& normal);

/// Slime, which falls to the height of the floor.
void showSplatter(sconce::Particles& particles, const glm::vec3& wound, float floor);

}  // namespace corridor
