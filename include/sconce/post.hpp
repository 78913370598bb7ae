#pragma once

#include <limits>
#include <memory>

#include <glm/vec3.hpp>

#include "sconce/image.hpp"

namespace sconce {

/// What is done to the whole picture, under the HUD. With the defaults there is no such stage, and no cost.
struct Post {
    float bloom = 0;           ///< The share of the light above the threshold that glows around its source.
    float bloomThreshold = 1;  ///< After exposure, where 1 is about white.
    /// A table from sRGB colours to others, as `loadColorTable` gives it. It must not change.
    std::shared_ptr<const ByteImage> grading;
    float vignette = 0;  ///< From 0 to 1: the share of the light that the corners lose.
    float fade = 0;      ///< From 0 to 1: how far the picture has become `fadeColor`.
    glm::vec3 fadeColor{0};

    // Automatic exposure, which needs no stage.
    float adaptSeconds = 0.6f;  ///< In which it goes two thirds of the way to a new light.
    float leastExposure = 0;
    float mostExposure = std::numeric_limits<float>::max();

    bool operator==(const Post&) const = default;
};

}  // namespace sconce
