#pragma once

#include <cstdint>

#include <glm/vec3.hpp>

namespace sconce {

/// The sRGB transfer function of IEC 61966-2-1, both ways. Light outside 0 to 1 is clamped.
float linearFromSrgb(std::uint8_t code);
std::uint8_t srgbFromLinear(float linear);

/// The mean of the channels. Unlike luminance, it does not lose blue light.
inline float brightness(const glm::vec3& color) {
    return (color.r + color.g + color.b) * (1.0f / 3);
}

}  // namespace sconce
