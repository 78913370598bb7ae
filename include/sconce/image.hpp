#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <glm/vec4.hpp>

namespace sconce {

using Bytes = std::vector<std::uint8_t>;

/// A grid of pixels, top row first.
template <class Pixel>
struct Image {
    int width = 0;
    int height = 0;
    std::vector<Pixel> pixels;

    Image() = default;
    Image(int columns, int rows, const Pixel& fill = Pixel{})
        : width(columns), height(rows), pixels(static_cast<std::size_t>(columns) * rows, fill) {}

    bool empty() const { return pixels.empty(); }
    bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < width && y < height; }
    Pixel& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * width + x]; }
    const Pixel& at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * width + x]; }
};

using BytePixel = glm::vec<4, std::uint8_t>;
using ByteImage = Image<BytePixel>;  ///< sRGB or plain data, as its use decides. Alpha is not premultiplied.
using HdrImage = Image<glm::vec4>;   ///< Linear.

/// Where a loader found some pixels. A world lets go of those once they are on the GPU, and reads them again if a
/// renderer needs them. Pixels that a game has changed since they were loaded stay in memory.
template <class Pixels>
struct PixelSource;

enum class PixelFormat {
    R8,
    Rg8,
    Rgba8,
    Rgba16F,
    Rgb9E5,
    Bc1,
    Bc3,
    Bc4,
    Bc5,
    Astc6x6,
    Etc2Rgb,
    Etc2Rgba,
    EacR11,
    EacRg11,
    Astc4x4
};

/// A texture as a GPU takes it.
struct PackedTexture {
    PixelFormat format = PixelFormat::Rgba8;
    bool srgb = false;
    int width = 0;
    int height = 0;
    std::vector<Bytes> mips;  ///< Largest first, with no padding between rows. The chain may stop before 1x1.
    std::shared_ptr<const PixelSource<PackedTexture>> source;

    bool empty() const { return mips.empty(); }
};

}  // namespace sconce
