#include "bake/encode/light.hpp"

#include <cassert>
#include <cstring>
#include <functional>

#include <glm/gtc/color_space.hpp>
#include <glm/packing.hpp>

#include "bake/compress/astc.hpp"
#include "bake/compress/blocks.hpp"
#include "bake/encode/brightness.hpp"
#include "bake/encode/sun_edges.hpp"
#include "bake/encode/tint.hpp"
#include "bake/encode/weighted_blocks.hpp"
#include "core/math.hpp"

namespace sconce {
namespace {

constexpr float kBc4BlackCodes = 1;   // BC4 keeps 0 exactly, so this only guards against a GPU's rounding.
constexpr float kAstcBlackCodes = 8;  // Room for the ripple that a lit neighbour leaves in a block's black texels.

CodeImage brightnessCodes(const Image<float>& codes, const HdrImage& weighed) {
    return generateImage(codes.width, codes.height,
                         [&](int x, int y) { return glm::vec3(codes.at(x, y), 255, weighed.at(x, y).a); });
}

CodeImage tintCodes(const TintImage& image, const LightTint& tint) {
    return generateImage(image.width, image.height, [&](int x, int y) {
        return glm::vec3(255.0f * encodeTint(tint, image.at(x, y)), image.at(x, y).z);
    });
}

// All of a lightmap but its direction.
Lightmap packTintedLight(const LightMips& page, Target target) {
    const bool mobile = target == Target::Mobile;
    const float blackCodes = mobile ? kAstcBlackCodes : kBc4BlackCodes;
    HdrImage weighed = weighLight(page.mapped()[0]);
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

    for (int mip = 0; mip < std::ssize(page.mapped()); ++mip) {
        if (mip > 0) weighed = weighLight(page.mapped()[mip]);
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

PackedTexture packHalves(const std::vector<HdrImage>& mips, float scale) {
    if (mips.empty()) return {};
    PackedTexture packed{PixelFormat::Rgba16F, false, mips[0].width, mips[0].height, {}};
    for (const HdrImage& mip : mips) {
        packed.mips.push_back(encodeEachBlock<1>(mip, packed.format, [&](const auto& texels, std::uint8_t* out) {
            const glm::vec3 scaled = glm::vec3(texels[0]) / scale;
            const std::array halves{glm::packHalf2x16({scaled.r, scaled.g}),
                                    glm::packHalf2x16({scaled.b, texels[0].a})};
            std::memcpy(out, halves.data(), sizeof halves);
        }));
    }
    return packed;
}

Lightmap packFloatLight(const std::vector<HdrImage>& mips) {
    float brightest = 0;
    for (const glm::vec4& texel : mips[0].pixels) brightest = std::max(brightest, maxComponent(texel));
    // Half floats keep their full precision from 2^-14 to 2^15, so the brightest texel goes near the top.
    const float scale = brightest > 0 ? std::ldexp(1.0f, std::max(std::ilogb(brightest) - 13, -126)) : 1;

    return {.encoding = LightEncoding::Linear, .scale = scale, .light = packHalves(mips, scale)};
}

// `valueOf` takes a texel to four values from 0 to 1.
template <class Mapping>
PackedTexture packBytes(const std::vector<HdrImage>& mips, Target target, PixelFormat desktop, bool srgb,
                        const Mapping& valueOf) {
    if (mips.empty()) return {};
    const PixelFormat format = target == Target::Desktop  ? desktop
                               : target == Target::Mobile ? PixelFormat::Astc6x6
                                                          : PixelFormat::Rgba8;
    PackedTexture packed{format, srgb, mips[0].width, mips[0].height, {}};
    AstcCodec astc(srgb ? AstcContent::SrgbColor : AstcContent::Data);
    for (const HdrImage& mip : mips) {
        const ByteImage image = generateImage(mip.width, mip.height, [&](int x, int y) {
            return BytePixel(glm::clamp(valueOf(mip.at(x, y)), 0.0f, 1.0f) * 255.0f + 0.5f);
        });
        packed.mips.push_back(target == Target::Desktop  ? encodeBc(image, format)
                              : target == Target::Mobile ? astc.encode(image)
                                                         : bytesOf(image));
    }
    return packed;
}

glm::vec4 srgbTexel(const glm::vec3& color) {
    return glm::vec4(glm::convertLinearToSRGB(glm::clamp(color, 0.0f, 1.0f)), 1);
}

}  // namespace

PackedLight packLight(const LightMips& mips, Target target) {
    assert(!mips.light.empty());
    Lightmap lightmap = target == Target::Float ? packFloatLight(mips.mapped()) : packTintedLight(mips, target);
    lightmap.direction = packBytes(mips.direction, target, PixelFormat::Bc3, false, std::identity());
    if (mips.sun >= 0) {
        lightmap.sunMask = {packSunEdges(mips.sunEdges, mips.light, target),
                            target == Target::Float
                                ? packHalves(mips.sunTint, 1)
                                : packBytes(mips.sunTint, target, PixelFormat::Bc1, true, srgbTexel),
                            mips.sun};
    }
    const LightError error = measureLightError(unpackLight(lightmap, 0), mips.mapped()[0]);
    return {std::move(lightmap), error};
}

}  // namespace sconce
