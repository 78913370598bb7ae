#pragma once

#include <numbers>

#include <glm/geometric.hpp>

#include "sconce/terrain.hpp"

namespace sconce {

/// The angle inside a wave's sine, which is large after a long time and so needs a double.
inline double phaseOf(const Wave& wave, const glm::dvec2& xz, double time) {
    return 2 * std::numbers::pi / wave.wavelength * (glm::dot(glm::dvec2(wave.direction), xz) - wave.speed * time);
}

/// The farthest that the water moves from its height at rest.
inline float swingOf(const Water& water) {
    float swing = 0;
    for (const Wave& wave : water.waves) swing += std::abs(wave.amplitude);
    return swing;
}

}  // namespace sconce
