#include "render/common/texture_upload.hpp"

#include <algorithm>

#include "assets/images/block_decode.hpp"
#include "assets/images/etc.hpp"
#include "core/pixel_format.hpp"
#include "sconce/error.hpp"

namespace sconce::render {
namespace {

bool takes(const gpu::Capabilities& capabilities, const PackedTexture& texture) {
    const PixelFormat format = texture.format;
    if (format == PixelFormat::Bc1 || format == PixelFormat::Bc3) {
        return texture.srgb ? capabilities.s3tcSrgb : capabilities.s3tc;
    }
    if (format == PixelFormat::Bc4 || format == PixelFormat::Bc5) return capabilities.rgtc;
    if (isEtc(format)) return capabilities.etc2;
    return !isAstc(format) || capabilities.astc;
}

int firstMipThatFits(int width, int height, const gpu::Capabilities& capabilities) {
    int mip = 0;
    while (mipExtent(std::max(width, height), mip) > capabilities.maxTextureSide) ++mip;
    return mip;
}

PackedTexture mipsFrom(const PackedTexture& texture, int first) {
    return {texture.format, texture.srgb, mipExtent(texture.width, first), mipExtent(texture.height, first),
            std::vector<Bytes>(texture.mips.begin() + first, texture.mips.end())};
}

// Keeps one texel of each square. A lightmap's mips end where they would mix its charts, so none are averaged.
PackedTexture thinnedOut(const PackedTexture& texture, int halvings) {
    const int width = mipExtent(texture.width, halvings), height = mipExtent(texture.height, halvings);
    const int texelBytes = blockOf(texture.format).bytes;
    Bytes kept;
    kept.reserve(byteCount(texture.format, width, height));
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const std::size_t index = (static_cast<std::size_t>(y) * texture.width + x) << halvings;
            const std::uint8_t* texel = &texture.mips[0][index * texelBytes];
            kept.insert(kept.end(), texel, texel + texelBytes);
        }
    }
    return {texture.format, texture.srgb, width, height, {std::move(kept)}};
}

PackedTexture shrunk(const PackedTexture& texture, int halvings) {
    const int first = std::min(halvings, static_cast<int>(texture.mips.size()) - 1);
    PackedTexture rest = mipsFrom(texture, first);
    const int blockSide = blockOf(rest.format).side;
    // WebGL takes a BC texture only if its largest mip is whole blocks.
    const bool ragged = isBc(rest.format) && (rest.width % blockSide != 0 || rest.height % blockSide != 0);
    if (ragged || (first < halvings && blockSide > 1)) rest = decodeBlocks(rest);
    return first < halvings ? thinnedOut(rest, halvings - first) : rest;
}

// Each pixel is the mean of those that it covers, so that a small sun in a sky keeps its power.
HdrImage shrunk(const HdrImage& image, int halvings) {
    HdrImage mean(mipExtent(image.width, halvings), mipExtent(image.height, halvings), glm::vec4(0));
    Image<float> counts(mean.width, mean.height);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const int column = x * mean.width / image.width, row = y * mean.height / image.height;
            mean.at(column, row) += image.at(x, y);
            ++counts.at(column, row);
        }
    }
    for (std::size_t i = 0; i < mean.pixels.size(); ++i) mean.pixels[i] /= counts.pixels[i];
    return mean;
}

}  // namespace

gpu::Texture uploadFitted(const PackedTexture& packed, const std::string& name, const gpu::Capabilities& capabilities) {
    if (!takes(capabilities, packed)) {
        throw Error(name, "this GPU lacks its compressed format; pass queryTextureSupport() to the loader");
    }
    const int halvings = firstMipThatFits(packed.width, packed.height, capabilities);
    return halvings == 0 ? gpu::Texture(packed) : gpu::Texture(shrunk(packed, halvings));
}

gpu::Texture uploadFitted(const HdrImage& image, const gpu::Capabilities& capabilities) {
    const int halvings = firstMipThatFits(image.width, image.height, capabilities);
    return halvings == 0 ? gpu::Texture(image) : gpu::Texture(shrunk(image, halvings));
}

}  // namespace sconce::render
