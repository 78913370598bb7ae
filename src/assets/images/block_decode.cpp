// The S3TC and RGTC chapters of the Khronos Data Format Specification 1.3.

#include "assets/images/block_decode.hpp"

#include <algorithm>
#include <cstring>

#include "assets/images/astc_decode.hpp"
#include "assets/images/etc.hpp"
#include "core/pixel_format.hpp"
#include "sconce/error.hpp"

namespace sconce {
namespace {

// Row by row, with room for the largest block.
using BlockTexels = std::array<BytePixel, std::tuple_size_v<astc::Texels>>;

std::uint64_t littleEndian(const std::uint8_t* bytes, int count) {
    std::uint64_t value = 0;
    for (int i = 0; i < count; ++i) value |= std::uint64_t{bytes[i]} << (8 * i);
    return value;
}

glm::ivec4 colorFrom565(int bits) {
    const int red = bits >> 11;
    const int green = bits >> 5 & 63;
    const int blue = bits & 31;
    return {red << 3 | red >> 2, green << 2 | green >> 4, blue << 3 | blue >> 2, 255};
}

/// In BC1, endpoints in rising order select three colours and black. BC3 always has four colours.
void decodeColor(const std::uint8_t* block, bool alwaysFourColors, BlockTexels& texels) {
    const int firstBits = static_cast<int>(littleEndian(block, 2));
    const int secondBits = static_cast<int>(littleEndian(block + 2, 2));
    const glm::ivec4 first = colorFrom565(firstBits);
    const glm::ivec4 second = colorFrom565(secondBits);
    const bool fourColors = alwaysFourColors || firstBits > secondBits;
    const std::array<BytePixel, 4> palette{first, second,
                                           fourColors ? (2 * first + second + 1) / 3 : (first + second + 1) / 2,
                                           fourColors ? (first + 2 * second + 1) / 3 : glm::ivec4(0, 0, 0, 255)};
    const std::uint64_t indices = littleEndian(block + 4, 4);
    for (int i = 0; i < 16; ++i) texels[i] = palette[indices >> (2 * i) & 3];
}

void decodeChannel(const std::uint8_t* block, int channel, BlockTexels& texels) {
    const std::array<std::uint8_t, 8> palette = bc4Palette(block[0], block[1]);
    const std::uint64_t indices = littleEndian(block + 2, 6);
    for (int i = 0; i < 16; ++i) texels[i][channel] = palette[indices >> (3 * i) & 7];
}

BlockTexels decodeBlock(PixelFormat format, bool srgb, const std::uint8_t* block) {
    BlockTexels texels{};
    if (isAstc(format)) {
        const astc::Texels wide = astc::decodeBlock(block, srgb, blockOf(format).side);
        for (std::size_t i = 0; i < wide.size(); ++i) texels[i] = (glm::ivec4(wide[i]) + 128) / 257;
    } else if (isEtc(format)) {
        const etc::Texels columns = etc::decodeBlock(format, block);
        for (int i = 0; i < 16; ++i) texels[i] = columns[4 * (i % 4) + i / 4];
    } else if (format == PixelFormat::Bc1) {
        decodeColor(block, false, texels);
    } else if (format == PixelFormat::Bc3) {
        decodeColor(block + 8, true, texels);
        decodeChannel(block, 3, texels);
    } else {
        decodeChannel(block, 0, texels);
        if (format == PixelFormat::Bc5) decodeChannel(block + 8, 1, texels);
    }
    return texels;
}

PixelFormat decodedFormat(PixelFormat format) {
    if (blockOf(format).side == 1) throw Error("a texture that is not compressed has no blocks to decode");
    if (format == PixelFormat::Bc4 || format == PixelFormat::EacR11) return PixelFormat::R8;
    return format == PixelFormat::Bc5 || format == PixelFormat::EacRg11 ? PixelFormat::Rg8 : PixelFormat::Rgba8;
}

Bytes decodeMip(PixelFormat format, bool srgb, const Bytes& blocks, int width, int height) {
    if (blocks.size() != byteCount(format, width, height)) throw Error("a texture's blocks do not match its size");
    const std::size_t channels = blockOf(decodedFormat(format)).bytes;
    Bytes pixels(channels * width * height);
    const std::uint8_t* block = blocks.data();
    const int side = blockOf(format).side;
    for (int top = 0; top < height; top += side) {
        for (int left = 0; left < width; left += side, block += blockOf(format).bytes) {
            const BlockTexels texels = decodeBlock(format, srgb, block);
            for (int y = 0; y < std::min(side, height - top); ++y) {
                std::uint8_t* row = &pixels[channels * width * (top + y) + channels * left];
                for (int x = 0; x < std::min(side, width - left); ++x) {
                    std::memcpy(row + channels * x, &texels[side * y + x], channels);
                }
            }
        }
    }
    return pixels;
}

}  // namespace

PackedTexture decodeBlocks(const PackedTexture& texture) {
    PackedTexture decoded{decodedFormat(texture.format), texture.srgb, texture.width, texture.height, {}};
    for (int mip = 0; mip < static_cast<int>(texture.mips.size()); ++mip) {
        decoded.mips.push_back(decodeMip(texture.format, texture.srgb, texture.mips[mip], mipExtent(texture.width, mip),
                                         mipExtent(texture.height, mip)));
    }
    return decoded;
}

}  // namespace sconce
