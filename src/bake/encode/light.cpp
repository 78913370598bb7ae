#include "bake/encode/light.hpp"

#include <cstring>

#include <glm/packing.hpp>

#include "bake/compress/astc.hpp"
#include "bake/compress/blocks.hpp"
#include "bake/compress/color_blocks.hpp"
#include "bake/compress/unpack.hpp"
#include "bake/encode/tinted_light.hpp"
#include "core/math.hpp"

namespace sconce {
namespace {

Lightmap packFloatLight(const std::vector<HdrImage>& mips) {
    float brightest = 0;
    for (const glm::vec4& texel : mips[0].pixels) brightest = std::max(brightest, maxComponent(texel));
    // Half floats keep their full precision from 2^-14 to 2^15, so the brightest texel goes near the top.
    const float scale = brightest > 0 ? std::ldexp(1.0f, std::max(std::ilogb(brightest) - 13, -126)) : 1;

    PackedTexture light{PixelFormat::Rgba16F, false, mips[0].width, mips[0].height, {}};
    for (const HdrImage& mip : mips) {
        light.mips.push_back(encodeEachBlock<1>(mip, light.format, [&](const auto& texels, std::uint8_t* out) {
            const glm::vec3 scaled = glm::vec3(texels[0]) / scale;
            const std::array halves{glm::packHalf2x16({scaled.r, scaled.g}),
                                    glm::packHalf2x16({scaled.b, texels[0].a})};
            std::memcpy(out, halves.data(), sizeof halves);
        }));
    }
    return {.encoding = LightEncoding::Linear, .scale = scale, .light = std::move(light)};
}

PackedTexture packDirection(const std::vector<HdrImage>& mips, Target target) {
    if (mips.empty()) return {};
    const PixelFormat format = target == Target::Desktop  ? PixelFormat::Bc3
                               : target == Target::Mobile ? PixelFormat::Astc6x6
                                                          : PixelFormat::Rgba8;
    PackedTexture direction{format, false, mips[0].width, mips[0].height, {}};
    AstcCodec astc(AstcContent::Data);
    for (const HdrImage& mip : mips) {
        const ByteImage image = generateImage(mip.width, mip.height, [&](int x, int y) {
            return BytePixel(glm::clamp(mip.at(x, y), 0.0f, 1.0f) * 255.0f + 0.5f);
        });
        direction.mips.push_back(target == Target::Desktop  ? encodeBc(image, format)
                                 : target == Target::Mobile ? astc.encode(image)
                                                            : bytesOf(image));
    }
    return direction;
}

}  // namespace

PackedLight packLight(const LightMips& mips, Target target) {
    Lightmap lightmap = target == Target::Float ? packFloatLight(mips.light) : packTintedLight(mips, target);
    lightmap.direction = packDirection(mips.direction, target);
    const LightError error = measureLightError(unpackLight(lightmap, 0), mips.light[0]);
    return {std::move(lightmap), error};
}

}  // namespace sconce
