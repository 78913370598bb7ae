#include "bake/encode/tinted_light.hpp"

#include "bake/compress/bc4.hpp"
#include "bake/compress/blocks.hpp"
#include "bake/encode/astc_fit.hpp"
#include "bake/encode/chart_curves.hpp"
#include "bake/encode/light_blending.hpp"
#include "bake/encode/light_tint.hpp"
#include "bake/encode/light_weights.hpp"

namespace sconce {
namespace {

constexpr float kBc4BlackCodes = 1;   // BC4 keeps 0 exactly, so this only guards against a GPU's rounding.
constexpr float kAstcBlackCodes = 8;  // Room for the ripple that a lit neighbour leaves in a block's black texels.

/// One or two codes from 0 to 255, then how much the texel's error counts.
using CodeImage = Image<glm::vec3>;

/// BC5 is two blocks of BC4.
Bytes encodeBcCodes(const CodeImage& codes, PixelFormat format) {
    return encodeEachBlock<4>(codes, format, [&](const auto& texels, std::uint8_t* out) {
        for (int channel = 0; channel < (format == PixelFormat::Bc5 ? 2 : 1); ++channel) {
            Bc4Texels block;
            for (int i = 0; i < 16; ++i) {
                block.values[i] = texels[i][channel];
                block.weights[i] = texels[i].z;
            }
            encodeBc4Block(block, out + 8 * channel);
        }
    });
}

/// As luminance and alpha, whose endpoints leave the most bits to the texels.
Bytes encodeAstcCodes(const CodeImage& codes, float lastBlackCode, AstcCodec& codec) {
    return encodeEachBlock<6>(codes, PixelFormat::Astc6x6, [&](const auto& texels, std::uint8_t* out) {
        AstcTexels block{.lastBlack = lastBlackCode / 255};
        for (int i = 0; i < 36; ++i) {
            block.values[i] = glm::vec4(glm::vec3(texels[i].x), texels[i].y) / 255.0f;
            block.weights[i] = texels[i].z;
        }
        std::ranges::copy(fitAstcBlock(block, codec), out);
    });
}

CodeImage brightnessCodes(const Image<float>& codes, const HdrImage& weighed) {
    return generateImage(codes.width, codes.height,
                         [&](int x, int y) { return glm::vec3(codes.at(x, y), 255, weighed.at(x, y).a); });
}

CodeImage tintCodes(const TintImage& image, const LightTint& tint) {
    return generateImage(image.width, image.height, [&](int x, int y) {
        return glm::vec3(255.0f * encodeTint(tint, image.at(x, y)), image.at(x, y).z);
    });
}

}  // namespace

Lightmap packTintedLight(const LightMips& page, Target target) {
    const bool mobile = target == Target::Mobile;
    const float blackCodes = mobile ? kAstcBlackCodes : kBc4BlackCodes;
    HdrImage weighed = weighLight(page.light[0]);
    Lightmap map{.encoding = LightEncoding::Tinted,
                 .range = 255 / (255 - blackCodes),
                 .bias = -blackCodes / (255 - blackCodes),
                 .light = {mobile ? PixelFormat::Astc6x6 : PixelFormat::Bc4, false, weighed.width, weighed.height, {}}};
    fitChartCurves(page, weighed, map);
    AstcCodec astc(AstcContent::Light);
    const auto addMip = [&](PackedTexture& texture, const CodeImage& codes, float lastBlackCode) {
        texture.mips.push_back(mobile ? encodeAstcCodes(codes, lastBlackCode, astc)
                                      : encodeBcCodes(codes, texture.format));
    };

    for (int mip = 0; mip < std::ssize(page.light); ++mip) {
        if (mip > 0) weighed = weighLight(page.light[mip]);
        const Image<float> codes = codesForBlending(page, mip, weighed, map);
        addMip(map.light, brightnessCodes(codes, weighed), blackCodes);
        // The GPU reads the half-size texture one mip behind. Its first serves the light's first two, and each later
        // one matches a mip of the light texel for texel, so it mixes no more charts than that mip does.
        if (mip == 1 || (mip > 1 && map.chroma.empty())) continue;
        const int halvings = std::max(mip, 1);
        const glm::ivec2 size(mipExtent(map.light.width, halvings), mipExtent(map.light.height, halvings));
        const TintImage tints = tintImageOf(weighed, codes, size);
        if (mip == 0) {
            map.tint = fitTint(tints);
            if (map.tint.range == glm::vec2(0)) continue;
            map.chroma = {mobile ? PixelFormat::Astc6x6 : PixelFormat::Bc5, false, size.x, size.y, {}};
        }
        addMip(map.chroma, tintCodes(tints, map.tint), 0);
    }
    return map;
}

}  // namespace sconce
