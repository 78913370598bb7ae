#pragma once

#include <cstdint>

#include <glm/vec2.hpp>

#include "sconce/image.hpp"

namespace sconce {

/// Octaves of noise, each with twice the cells of the one before.
struct Octaves {
    int firstCells = 4;  ///< Across the image.
    int lastCells = 256;
    float gain = 0.5f;    ///< Each octave's amplitude over that of the one before.
    bool ridged = false;  ///< Folds each octave at zero, into sharp crests.
};

/// A square of gradient noise that tiles, with a mean of 0 and a standard deviation of 1.
Image<float> fractalNoise(int side, const Octaves& octaves, std::uint32_t seed);

/// The rise for each pixel along X and Y, in an image that tiles.
glm::vec2 tiledGradient(const Image<float>& image, int x, int y);

}  // namespace sconce
