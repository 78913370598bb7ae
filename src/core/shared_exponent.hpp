#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>

#include <glm/common.hpp>

#include "core/math.hpp"
#include "sconce/image.hpp"

// `PixelFormat::Rgb9E5`, as in section 3.8.3.2 of the OpenGL ES 3.0 specification. GLM's versions call `pow` for each
// texel, which is too slow for a cubemap that changes during play.

namespace sconce {

inline constexpr int kSharedMantissaBits = 9;
inline constexpr int kSharedExponentBias = 15;

/// Clamps to the format's range, which starts at 0.
inline std::uint32_t packSharedExponent(const glm::vec3& color) {
    constexpr float kLargest = 65408;
    constexpr float kRoomToRound = 1.001f;
    const glm::vec3 clamped = glm::min(glm::vec3(kLargest), glm::max(glm::vec3(0), color));
    int exponent = 0;
    std::frexp(maxComponent(clamped) * kRoomToRound, &exponent);
    exponent = std::max(exponent, -kSharedExponentBias);
    const glm::uvec3 mantissas(clamped * std::ldexp(1.0f, kSharedMantissaBits - exponent) + 0.5f);
    auto word = static_cast<std::uint32_t>(exponent + kSharedExponentBias);
    for (int channel = 2; channel >= 0; --channel) word = word << kSharedMantissaBits | mantissas[channel];
    return word;
}

inline glm::vec3 unpackSharedExponent(std::uint32_t word) {
    constexpr std::uint32_t kMantissa = (1U << kSharedMantissaBits) - 1;
    constexpr float kLeastStep = 1.0f / (1U << (kSharedExponentBias + kSharedMantissaBits));
    const glm::uvec3 mantissas =
        glm::uvec3(word, word >> kSharedMantissaBits, word >> 2 * kSharedMantissaBits) & kMantissa;
    return glm::vec3(mantissas) * (kLeastStep * static_cast<float>(1U << (word >> 3 * kSharedMantissaBits)));
}

inline Bytes packSharedExponent(const HdrImage& image) {
    Bytes bytes(image.pixels.size() * sizeof(std::uint32_t));
    for (std::size_t i = 0; i < image.pixels.size(); ++i) {
        const std::uint32_t word = packSharedExponent(glm::vec3(image.pixels[i]));
        std::memcpy(&bytes[i * sizeof word], &word, sizeof word);
    }
    return bytes;
}

}  // namespace sconce
