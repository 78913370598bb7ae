#include "effects.hpp"

namespace corridor {
namespace {

using sconce::ParticleBlend;

constexpr glm::vec3 kGravity(0, -9.8f, 0);

}  // namespace

void showMuzzleFlash(sconce::Particles& particles, const glm::vec3& muzzle, const glm::vec3& forward) {
    particles.burst({.burst = 14,
                     .position = muzzle,
                     .direction = forward,
                     .spread = 25,
                     .speed = {0.1f, 1.2f},
                     .life = {0.07f, 0.13f},
                     .sizes = {0.05f, 0.09f},
                     .colors = {{1, 0.55f, 0.15f, 0.5f}, {1, 0.2f, 0.02f, 0}},
                     .blend = ParticleBlend::Additive,
                     .softness = 0});
}

void showRicochet(sconce::Particles& particles, const glm::vec3& position, const glm::vec3& normal) {
    particles.burst({.burst = 24,
                     .position = position,
                     .direction = normal,
                     .spread = 75,
                     .speed = {1, 4},
                     .life = {0.2f, 0.5f},
                     .gravity = kGravity,
                     .sizes = {0.04f, 0.015f},
                     .colors = {{4, 2, 0.6f, 1}, {2, 0.3f, 0, 1}},
                     .blend = ParticleBlend::Additive,
                     .softness = 0});
    particles.burst({.burst = 8,
                     .position = position + 0.05f * normal,
                     .direction = normal,
                     .spread = 50,
                     .speed = {0.3f, 1.2f},
                     .life = {0.6f, 1.1f},
                     .drag = 3,
                     .sizes = {0.15f, 0.6f},
                     .colors = {{0.7f, 0.66f, 0.6f, 0.5f}, {0.7f, 0.66f, 0.6f, 0}},
                     .lit = true});
}

void showSplatter(sconce::Particles& particles, const glm::vec3& wound, float floor) {
    particles.burst({.burst = 90,
                     .position = wound,
                     .spread = 140,
                     .speed = {0.6f, 3},
                     .life = {0.8f, 1.8f},
                     .scale = {0.3f, 1},
                     .gravity = kGravity,
                     .floor = floor + 0.02f,
                     .sizes = {0.09f, 0.07f, 0},
                     .colors = {{0.25f, 0.6f, 0.04f, 1}},
                     .lit = true,
                     .softness = 0});
}

}  // namespace corridor
