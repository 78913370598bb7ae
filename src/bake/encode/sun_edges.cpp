#include "bake/encode/sun_edges.hpp"

#include "assets/images/sun_mask.hpp"
#include "bake/compress/blocks.hpp"
#include "bake/compress/unpack.hpp"
#include "bake/encode/weighted_blocks.hpp"

namespace sconce {
namespace {

// BC4 has eight levels for a block, and a penumbra drawn with those is ragged. So there each texel's width is what
// takes its rounded distance to the right share. The softest ramps are made a little flatter, to leave room for that.
Bytes encodeBc5Edges(const CodeImage& codes) {
    constexpr float kHard = 100, kSoft = 250, kUsualWidth = 0.91f * 255, kMiddle = 127.5f;
    constexpr float kLeastLeverage = 30;  // Nearer to the middle than this, a width changes too little.
    const auto isWhole = [](const glm::vec3& texel) { return texel.x == 0 || texel.x == 255; };
    CodeImage flatter = generateImage(codes.width, codes.height, [&](int x, int y) {
        const glm::vec3& texel = codes.at(x, y);
        if (texel.y < kSoft || isWhole(texel)) return texel;
        return glm::vec3(glm::mix(kMiddle, texel.x, kUsualWidth / 255), kUsualWidth, texel.z);
    });
    const Bytes distances = encodeBcCodes(flatter, PixelFormat::Bc4);
    const HdrImage rounded = unpackTexture({PixelFormat::Bc4, false, codes.width, codes.height, {distances}}, 0);
    const CodeImage widths = generateImage(codes.width, codes.height, [&](int x, int y) {
        const glm::vec3& texel = codes.at(x, y);
        const float usual = flatter.at(x, y).y;
        const bool mends = texel.y > kHard && !isWhole(texel) && std::abs(texel.x - kMiddle) > kLeastLeverage;
        const float exact = texel.y * (255 * rounded.at(x, y).r - kMiddle) / (texel.x - kMiddle);
        return glm::vec3(mends ? std::clamp(exact, 0.8f * usual, std::min(1.2f * usual, 255.0f)) : usual, 0, texel.z);
    });
    const Bytes second = encodeBcCodes(widths, PixelFormat::Bc4);

    constexpr std::ptrdiff_t kBlockBytes = 8;
    Bytes blocks;
    for (std::ptrdiff_t first = 0; first < std::ssize(distances); first += kBlockBytes) {
        for (const Bytes* channel : {&distances, &second})
            blocks.insert(blocks.end(), channel->begin() + first, channel->begin() + first + kBlockBytes);
    }
    return blocks;
}

}  // namespace

PackedTexture packSunEdges(const std::vector<HdrImage>& mips, const std::vector<HdrImage>& light, Target target) {
    constexpr float kLastDarkCode = 255 * (0.5f - 0.5f / kSunMaskGain);
    const PixelFormat format = target == Target::Desktop  ? PixelFormat::Bc5
                               : target == Target::Mobile ? PixelFormat::Astc6x6
                                                          : PixelFormat::Rg8;
    PackedTexture edges{format, false, mips[0].width, mips[0].height, {}};
    AstcCodec astc(AstcContent::Light);
    for (std::size_t mip = 0; mip < mips.size(); ++mip) {
        const CodeImage codes = generateImage(mips[mip].width, mips[mip].height, [&](int x, int y) {
            return glm::vec3(255.0f * glm::vec2(mips[mip].at(x, y)),
                             light[mip].at(x, y).a > 0 ? kCoveredWeight : kRimWeight);
        });
        const auto round = [](const auto& texels, std::uint8_t* out) {
            for (int k = 0; k < 2; ++k) out[k] = static_cast<std::uint8_t>(std::lround(texels[0][k]));
        };
        edges.mips.push_back(target == Target::Desktop  ? encodeBc5Edges(codes)
                             : target == Target::Mobile ? encodeAstcCodes(codes, kLastDarkCode, astc)
                                                        : encodeEachBlock<1>(codes, format, round));
    }
    return edges;
}

}  // namespace sconce
