#pragma once

#include "sconce/bounds.hpp"
#include "sconce/particles.hpp"

// Bursts of particles. The fire in the lounge never goes out, so it is in the level instead.

namespace corridor {

void showMuzzleFlash(sconce::Particles& particles, const glm::vec3& muzzle, const glm::vec3& forward);

/// Sparks and dust, off a wall.
void showRicochet(sconce::Particles& particles, const glm::vec3& position, const glm::vec3& normal);

/// What is left of a zombie, thrown along `push`.
void showExplosion(sconce::Particles& particles, const sconce::Bounds& body, const glm::vec3& push);

}  // namespace corridor
