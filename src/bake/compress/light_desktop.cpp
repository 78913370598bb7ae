#include "bake/compress/bc4.hpp"
#include "bake/compress/blocks.hpp"
#include "bake/compress/light_curve.hpp"
#include "bake/compress/light_targets.hpp"
#include "bake/compress/light_weights.hpp"
#include "core/color.hpp"
#include "core/math.hpp"

namespace sconce {
namespace {

constexpr float kBc4BlackCodes = 1;  // BC4 keeps 0 exactly, so this only guards against a GPU's rounding.

/// The shares of red and blue in the sum of the channels, then how much the texel's error counts.
using ChromaImage = Image<glm::vec3>;

glm::vec2 chromaOf(const glm::vec3& light) {
    return glm::vec2(light.r, light.b) / (light.r + light.g + light.b);
}

/// The mean chroma of the lit texels from `first` to `last`. Covered texels share a chart, and blend by brightness.
/// Gutters may belong to different charts, so a dim one has as much say as a bright one.
glm::vec3 meanChroma(const HdrImage& page, glm::ivec2 first, glm::ivec2 last, const LightCurve& curve) {
    glm::vec3 covered{0};
    glm::vec3 gutter{0};
    float weight = 0;
    for (int y = std::max(first.y, 0); y <= std::min(last.y, page.height - 1); ++y) {
        for (int x = std::max(first.x, 0); x <= std::min(last.x, page.width - 1); ++x) {
            const glm::vec4& texel = page.at(x, y);
            const float level = brightness(texel);
            if (level <= 0) continue;
            const float visibility = texel.a * level / (level + 0.1f * curve.scale);
            weight += visibility;
            if (texel.a == kCoveredWeight) {
                covered += glm::vec3(chromaOf(texel), 1) * std::sqrt(level);
            } else {
                gutter += glm::vec3(chromaOf(texel), 1) * visibility;
            }
        }
    }
    const glm::vec3 sum = covered.z > 0 ? covered : gutter;
    return sum.z > 0 ? glm::vec3(glm::vec2(sum) / sum.z, weight) : glm::vec3(1 / 3.0f, 1 / 3.0f, 0);
}

/// The page's chroma at the page's size or at half of it.
ChromaImage chromaImageOf(const HdrImage& page, int width, int height, const LightCurve& curve) {
    const glm::ivec2 pageSize(page.width, page.height);
    const glm::ivec2 size(width, height);
    return generateImage(width, height, [&](int x, int y) {
        const glm::ivec2 first = glm::ivec2(x, y) * pageSize / size;
        const glm::ivec2 last = (glm::ivec2(x + 1, y + 1) * pageSize - 1) / size;
        const glm::vec3 own = meanChroma(page, first, last, curve);
        // Black has no colour, so it takes that of the light which filtering will blend it with.
        return own.z > 0 ? own : meanChroma(page, first - 1, last + 1, curve) * glm::vec3(1, 1, kRimWeight);
    });
}

bool isGrey(const HdrImage& page, const LightCurve& curve) {
    return std::ranges::all_of(page.pixels, [&](const glm::vec4& texel) {
        const float level = brightness(texel);
        // Half a code of chroma, which BC5 would round away.
        return maxComponent(glm::abs(glm::vec3(texel) - level)) <= 1.5f / 255 * (level + 0.1f * curve.scale);
    });
}

Bytes encodeBrightness(const HdrImage& page, const LightCurve& curve) {
    return encodeEachBlock<4>(page, PixelFormat::Bc4, [&](const auto& texels, std::uint8_t* out) {
        Bc4Texels codes;
        for (int i = 0; i < 16; ++i) {
            codes.values[i] = curve.encode(brightness(texels[i]));
            codes.weights[i] = texels[i].a;
        }
        encodeBc4Block(codes, out);
    });
}

Bytes encodeChroma(const ChromaImage& chroma) {
    return encodeEachBlock<4>(chroma, PixelFormat::Bc5, [](const auto& texels, std::uint8_t* out) {
        for (int channel = 0; channel < 2; ++channel) {
            Bc4Texels codes;
            for (int i = 0; i < 16; ++i) {
                codes.values[i] = 255 * texels[i][channel];
                codes.weights[i] = texels[i].z;
            }
            encodeBc4Block(codes, out + 8 * channel);
        }
    });
}

}  // namespace

Lightmap packDesktopLight(const std::vector<HdrImage>& mips) {
    HdrImage page = weighLight(mips[0]);
    const LightCurve curve = fitLightCurve(page, LightEncoding::LogBrightness, kBc4BlackCodes);
    PackedTexture light{PixelFormat::Bc4, false, page.width, page.height, {}};
    PackedTexture chroma;
    const bool colored = !isGrey(page, curve);
    if (colored) chroma = {PixelFormat::Bc5, false, mipExtent(page.width, 1), mipExtent(page.height, 1), {}};

    for (int level = 0; level < static_cast<int>(mips.size()); ++level) {
        if (level > 0) page = weighLight(mips[level]);
        light.mips.push_back(encodeBrightness(page, curve));
        // The GPU reads the half-size texture one mip behind. Its first serves the light's first two, and each later
        // one matches a mip of the light texel for texel, so it mixes no more charts than that mip does.
        if (!colored || level == 1) continue;
        const int halvings = std::max(level, 1);
        const ChromaImage image =
            chromaImageOf(page, mipExtent(light.width, halvings), mipExtent(light.height, halvings), curve);
        chroma.mips.push_back(encodeChroma(image));
    }
    return {
        LightEncoding::LogBrightness, curve.scale, curve.range, curve.bias, std::move(light), std::move(chroma), {}};
}

}  // namespace sconce
