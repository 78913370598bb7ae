#include "formats/packed/blocks_for_gpu.hpp"

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include "assets/images/astc_decode.hpp"
#include "assets/images/block_decode.hpp"
#include "assets/images/block_encode.hpp"
#include "assets/images/etc.hpp"
#include "assets/images/mipmaps.hpp"
#include "core/pixel_format.hpp"
#include "formats/packed/rgtc_code.hpp"

namespace sconce::packed {
namespace {

// WebGL takes BC textures only in whole blocks.
ByteImage inWholeBlocks(ByteImage image) {
    const glm::ivec2 size(image.width, image.height), whole = (size + 3) / 4 * 4;
    if (whole == size) return image;
    ByteImage stretched(whole.x, whole.y);
    for (int y = 0; y < whole.y; ++y) {
        for (int x = 0; x < whole.x; ++x) {
            const glm::vec2 place =
                glm::max((glm::vec2(x, y) + 0.5f) * glm::vec2(size) / glm::vec2(whole) - 0.5f, 0.0f);
            const glm::ivec2 first(place), second = glm::min(first + 1, size - 1);
            const glm::vec2 share = glm::fract(place);
            const auto inRow = [&](int row) {
                return glm::mix(glm::vec4(image.at(first.x, row)), glm::vec4(image.at(second.x, row)), share.x);
            };
            stretched.at(x, y) = glm::mix(inRow(first.y), inRow(second.y), share.y) + 0.5f;
        }
    }
    return stretched;
}

Bytes mipIn(PixelFormat format, const ByteImage& image) {
    if (format == PixelFormat::Rgba8) return bytesOf(image);
    if (isEtc(format)) return encodeEtc(image, format);
    Bytes blocks(byteCount(format, image.width, image.height));
    const PixelBlock shape = blockOf(format);
    std::uint8_t* out = blocks.data();
    for (int row = 0; row * shape.side < image.height; ++row) {
        for (int column = 0; column * shape.side < image.width; ++column, out += shape.bytes) {
            if (isBc(format)) {
                encodeBcBlock(blockAt<4>(image, column, row), format, out);
            } else if (format == PixelFormat::Astc4x4) {
                astc::encodeBlockQuickly(blockAt<4>(image, column, row), out);
            } else {
                astc::encodeBlockQuickly(blockAt<6>(image, column, row), out);
            }
        }
    }
    return blocks;
}

}  // namespace

PixelFormat formatForGpu(const TextureUse& use, bool suitsLargeBlocks, const TextureSupport& support) {
    const PixelFormat bc = bcFormatFor(use);
    if (isRgtc(bc) ? support.rgtc : use.srgb ? support.s3tcSrgb : support.s3tc) return bc;
    if (support.astc) return suitsLargeBlocks ? PixelFormat::Astc6x6 : PixelFormat::Astc4x4;
    if (!support.etc2) return PixelFormat::Rgba8;
    if (isRgtc(bc)) return bc == PixelFormat::Bc4 ? PixelFormat::EacR11 : PixelFormat::EacRg11;
    return bc == PixelFormat::Bc1 ? PixelFormat::Etc2Rgb : PixelFormat::Etc2Rgba;
}

PackedTexture textureIn(PixelFormat format, ByteImage image, const TextureUse& use, int mostMips) {
    if (isBc(format)) image = inWholeBlocks(std::move(image));
    PackedTexture texture{format, use.srgb, image.width, image.height, {mipIn(format, image)}};
    for (const ByteImage& mip : smallerMips(image, use)) {
        if (std::ssize(texture.mips) < mostMips) texture.mips.push_back(mipIn(format, mip));
    }
    return texture;
}

bool suitsLargeBlocks(const ByteImage& image, const TextureUse& use, float mostError) {
    constexpr int kSide = astc::kSide, kBlocksApart = 3;  // A sample tells.
    glm::dvec4 errors(0);
    double count = 0;
    for (int row = 0; row * kSide < image.height; row += kBlocksApart) {
        for (int column = 0; column * kSide < image.width; column += kBlocksApart) {
            const auto texels = blockAt<kSide>(image, column, row);
            std::array<std::uint8_t, 16> block{};
            astc::encodeBlockQuickly(texels, block.data());
            const astc::Texels decoded = astc::decodeBlock(block.data(), use.srgb);
            for (std::size_t i = 0; i < texels.size(); ++i, ++count)
                errors += glm::abs(glm::dvec4(decoded[i]) / 257.0 - glm::dvec4(texels[i]));
        }
    }
    return glm::all(glm::lessThanEqual(errors * glm::dvec4(use.channels), glm::dvec4(mostError * count)));
}

}  // namespace sconce::packed
