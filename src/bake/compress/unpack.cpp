#include "bake/compress/unpack.hpp"

#include <cstring>

#include <glm/packing.hpp>

#include "bake/compress/astc.hpp"
#include "bake/compress/blocks.hpp"
#include "bake/compress/light.hpp"
#include "bake/compress/light_curve.hpp"
#include "core/block_decode.hpp"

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

HdrImage unpackLight(const Lightmap& lightmap, int mip) {
    HdrImage light = unpackTexture(lightmap.light, mip);
    // At half the size, chroma is read one mip behind.
    const HdrImage chroma = lightmap.chroma.empty() ? HdrImage() : unpackTexture(lightmap.chroma, std::max(mip - 1, 0));
    const LightCurve curve{lightmap.scale, lightmap.range, lightmap.bias};

    const auto lightAt = [&](int x, int y) {
        const glm::vec3 texel = light.at(x, y);
        if (lightmap.encoding == LightEncoding::Linear) return lightmap.scale * texel;
        const float first = curve.decode(255 * texel.r);
        if (lightmap.encoding == LightEncoding::LogRgb) {
            return glm::vec3(first, curve.decode(255 * texel.g), curve.decode(255 * texel.b));
        }
        if (chroma.empty()) return glm::vec3(first);
        const glm::vec2 shares = sampleClamped(chroma, (glm::vec2(x, y) + 0.5f) / glm::vec2(light.width, light.height));
        return 3 * first * glm::vec3(shares.x, std::max(1 - shares.x - shares.y, 0.0f), shares.y);
    };
    tbb::parallel_for(0, light.height, [&](int y) {
        for (int x = 0; x < light.width; ++x) light.at(x, y) = glm::vec4(lightAt(x, y), 1);
    });
    return light;
}

}  // namespace sconce
