#include "assets/images/mipmaps.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>

#include "core/color.hpp"
#include "core/pixel_format.hpp"

namespace sconce {
namespace {

/// The texels along one axis that a texel of the next mip covers, starting at twice its index.
struct Footprint {
    int count;
    std::array<float, 3> weights;
};

/// An odd extent halves into texels a little over two wide, so that none is dropped and the image does not shift.
Footprint footprintOf(int index, int extent) {
    if (extent == 1) return {1, {1}};
    if (extent % 2 == 0) return {2, {0.5f, 0.5f}};
    const int half = extent / 2;
    const float share = 1.0f / extent;
    return {3, {(half - index) * share, half * share, (index + 1) * share}};
}

std::uint8_t roundedByte(float value) {
    return static_cast<std::uint8_t>(std::lrint(std::min(value, 255.0f)));
}

ByteImage halved(const ByteImage& image, const TextureUse& use) {
    std::array<float, 256> linear{};
    std::array<float, 256> weightOfAlpha{};
    for (int code = 0; code < 256; ++code) {
        linear[code] = use.srgb ? linearFromSrgb(code) : code;
        // Never 0, so that a wholly clear area keeps a colour for filtering to reach.
        weightOfAlpha[code] = use.alphaIsOpacity ? code + 0.01f : 1;
    }
    const auto encode = [&](float value) { return use.srgb ? srgbFromLinear(value) : roundedByte(value); };

    ByteImage half(mipExtent(image.width, 1), mipExtent(image.height, 1));
    for (int y = 0; y < half.height; ++y) {
        const Footprint rows = footprintOf(y, image.height);
        for (int x = 0; x < half.width; ++x) {
            const Footprint columns = footprintOf(x, image.width);
            glm::vec4 sum{0};  // The weighted colour, then the sum of the weights.
            float alpha = 0;
            for (int j = 0; j < rows.count; ++j) {
                for (int i = 0; i < columns.count; ++i) {
                    const BytePixel texel = image.at(2 * x + i, 2 * y + j);
                    const float area = rows.weights[j] * columns.weights[i];
                    const glm::vec4 color(linear[texel.r], linear[texel.g], linear[texel.b], 1);
                    sum += area * weightOfAlpha[texel.a] * color;
                    alpha += area * texel.a;
                }
            }
            sum /= sum.w;
            half.at(x, y) = {encode(sum.r), encode(sum.g), encode(sum.b), roundedByte(alpha)};
        }
    }
    return half;
}

/// For each value, the share of the texels that reach it.
std::array<double, 256> coverageByCutoff(const ByteImage& image, int channel) {
    std::array<std::size_t, 256> counts{};
    for (const BytePixel& texel : image.pixels) ++counts[texel[channel]];
    std::array<double, 256> coverage{};
    std::size_t reaching = 0;
    for (int value = 255; value >= 0; --value) {
        reaching += counts[value];
        coverage[value] = static_cast<double>(reaching) / image.pixels.size();
    }
    return coverage;
}

/// Scales the mask so that `wanted` of it reaches `cutoff`. Castaño, "Computing Alpha Mipmaps", 2010.
void restoreCoverage(ByteImage& mip, int channel, int cutoff, double wanted) {
    const std::array<double, 256> coverage = coverageByCutoff(mip, channel);
    const auto miss = [&](int value) {
        return std::pair(std::abs(coverage[value] - wanted), std::abs(value - cutoff));
    };
    int best = cutoff;
    for (int value = 1; value < 256; ++value) {
        if (miss(value) < miss(best)) best = value;
    }
    if (best == cutoff) return;
    for (BytePixel& texel : mip.pixels) texel[channel] = std::min(texel[channel] * cutoff / best, 255);
}

}  // namespace

std::vector<ByteImage> smallerMips(const ByteImage& image, const TextureUse& use) {
    assert(image.pixels.size() == static_cast<std::size_t>(image.width) * image.height);
    std::vector<ByteImage> mips;
    for (const ByteImage* larger = &image; larger->pixels.size() > 1; larger = &mips.back()) {
        mips.push_back(halved(*larger, use));
    }
    if (use.maskChannel >= 0 && use.maskCutoff > 0 && use.maskCutoff <= 1) {
        const int cutoff = static_cast<int>(std::ceil(use.maskCutoff * 255));
        const double coverage = coverageByCutoff(image, use.maskChannel)[cutoff];
        for (ByteImage& mip : mips) restoreCoverage(mip, use.maskChannel, cutoff, coverage);
    }
    return mips;
}

PackedTexture withMips(const ByteImage& image, const TextureUse& use) {
    PackedTexture texture{.format = PixelFormat::Rgba8, .srgb = use.srgb, .width = image.width, .height = image.height};
    texture.mips.push_back(bytesOf(image));
    for (const ByteImage& mip : smallerMips(image, use)) texture.mips.push_back(bytesOf(mip));
    return texture;
}

}  // namespace sconce
