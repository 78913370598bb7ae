#pragma once

#include <array>
#include <cstdint>

#include <glm/vec4.hpp>

namespace sconce::astc {

inline constexpr int kSide = 6;  ///< Of the larger of the two blocks. The other is 4x4.

/// From 0 to 65535, row by row. A smaller block leaves the last unused.
using Texels = std::array<glm::vec<4, std::uint16_t>, std::size_t{kSide} * kSide>;

/// Decodes the 16 bytes of a block in the LDR profile. What is not valid there comes out magenta, as on a GPU.
/// `srgb` rounds as a GPU does for such a texture, and leaves the values on the sRGB curve.
Texels decodeBlock(const std::uint8_t* block, bool srgb, int side = kSide);

/// Writes the blocks of one simple kind: a single pair of RGB or RGBA endpoints, and a square grid of weights.
class BlockWriter {
public:
    struct Kind {
        int gridSide;
        int weightBits;
        int planes;  ///< A second gives one channel weights of its own.
        bool hasAlpha;
    };
    /// Of each plane, row by row, from 0 at the first endpoint to `2^weightBits - 1` at the second.
    using Weights = std::array<std::array<std::uint8_t, std::size_t{kSide} * kSide>, 2>;

    explicit BlockWriter(const Kind& kind);

    const Kind& kind() const { return kind_; }
    /// How many values, from 0 to 255, each channel of an endpoint can take in the bits that the weights leave.
    int colorLevels() const;
    void write(const std::array<glm::ivec4, 2>& ends, const Weights& weights, int secondPlaneChannel,
               std::uint8_t* block) const;

private:
    Kind kind_;
    int header_ = 0;
    int colorRange_ = 0;
    std::array<std::uint8_t, 256> nearestCode_{};
    std::array<std::uint8_t, 243> packedDigits_{};
};

}  // namespace sconce::astc
