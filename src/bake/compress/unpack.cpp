#include "bake/compress/unpack.hpp"

#include <cstring>

#include <glm/packing.hpp>

#include "assets/images/block_decode.hpp"
#include "bake/compress/astc.hpp"
#include "bake/compress/blocks.hpp"
#include "bake/encode/light_curve.hpp"
#include "bake/encode/light_tint.hpp"

namespace sconce {
namespace {

glm::vec4 unpackTexel(PixelFormat format, const std::uint8_t* bytes, int count) {
    if (format == PixelFormat::Rgba16F) {
        std::array<std::uint32_t, 2> halves{};
        std::memcpy(halves.data(), bytes, sizeof halves);
        return {glm::unpackHalf2x16(halves[0]), glm::unpackHalf2x16(halves[1])};
    }
    glm::vec4 texel(0, 0, 0, 1);
    for (int channel = 0; channel < count; ++channel) texel[channel] = bytes[channel] / 255.0f;
    return texel;
}

glm::vec4 sampleClamped(const HdrImage& image, const glm::vec2& uv) {
    const glm::ivec2 last(image.width - 1, image.height - 1);
    const glm::vec2 at = glm::clamp(uv * glm::vec2(last + 1) - 0.5f, glm::vec2(0), glm::vec2(last));
    const glm::ivec2 low(at);
    const glm::ivec2 high = glm::min(low + 1, last);
    const glm::vec2 blend = at - glm::vec2(low);
    return glm::mix(glm::mix(image.at(low.x, low.y), image.at(high.x, low.y), blend.x),
                    glm::mix(image.at(low.x, high.y), image.at(high.x, high.y), blend.x), blend.y);
}

}  // namespace

HdrImage unpackTexture(const PackedTexture& texture, int mip) {
    const int width = mipExtent(texture.width, mip);
    const int height = mipExtent(texture.height, mip);
    const Bytes& bytes = texture.mips.at(mip);
    if (texture.format == PixelFormat::Astc6x6) {
        return AstcCodec(texture.srgb ? AstcContent::SrgbColor : AstcContent::Data).decode(bytes, width, height);
    }
    const PixelBlock block = blockOf(texture.format);
    if (block.side > 1) return unpackTexture(decodeBlocks({texture.format, false, width, height, {bytes}}), 0);
    return generateImage(width, height, [&](int x, int y) {
        return unpackTexel(texture.format, &bytes[(static_cast<std::size_t>(y) * width + x) * block.bytes],
                           block.bytes);
    });
}

// At half the size, chroma is read one mip behind.
LightSampler::LightSampler(const Lightmap& page, int mip)
    : page_(page),
      light_(unpackTexture(page.light, mip)),
      chroma_(page.chroma.empty() ? HdrImage() : unpackTexture(page.chroma, std::max(mip - 1, 0))) {}

glm::vec3 LightSampler::at(const glm::vec2& uv) const {
    return decode(sampleClamped(light_, uv), uv);
}

HdrImage LightSampler::image() const {
    return generateImage(light_.width, light_.height, [&](int x, int y) {
        return glm::vec4(decode(light_.at(x, y), (glm::vec2(x, y) + 0.5f) / glm::vec2(light_.width, light_.height)), 1);
    });
}

glm::vec3 LightSampler::decode(const glm::vec3& texel, const glm::vec2& uv) const {
    if (page_.encoding == LightEncoding::Linear) return page_.scale * texel;
    if (page_.encoding == LightEncoding::Tinted) {
        const float level = curveAt(page_, uv * glm::vec2(page_.light.width, page_.light.height)).decode(255 * texel.r);
        if (chroma_.empty()) return level * decodeTint({.center = page_.tint.center}, {0, 0});
        const glm::vec4 codes = sampleClamped(chroma_, uv);
        return level * decodeTint(page_.tint, {codes.r, page_.hasGreennessInAlpha() ? codes.a : codes.g});
    }
    const LightCurve curve{page_.scale, page_.range, page_.bias};
    const float first = curve.decode(255 * texel.r);
    if (page_.encoding == LightEncoding::LogRgb)
        return {first, curve.decode(255 * texel.g), curve.decode(255 * texel.b)};
    if (chroma_.empty()) return glm::vec3(first);
    const glm::vec2 shares = sampleClamped(chroma_, uv);
    return 3 * first * glm::vec3(shares.x, std::max(1 - shares.x - shares.y, 0.0f), shares.y);
}

HdrImage unpackLight(const Lightmap& lightmap, int mip) {
    return LightSampler(lightmap, mip).image();
}

}  // namespace sconce
