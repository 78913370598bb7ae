#include "bake/encode/light_weights.hpp"

#include "bake/compress/blocks.hpp"
#include "core/math.hpp"

namespace sconce {
namespace {

using TexelMask = Image<std::uint8_t>;

// Unused space is black, like a black chart's gutter. This close to such a chart, it is taken to be the gutter.
constexpr int kBlackGutterWidth = 3;

TexelMask grown(const TexelMask& mask, int radius) {
    const auto grownAlong = [&](const TexelMask& source, int stepX, int stepY) {
        return generateImage(source.width, source.height, [&](int x, int y) {
            std::uint8_t any = 0;
            for (int i = -radius; i <= radius; ++i) {
                if (source.contains(x + i * stepX, y + i * stepY)) any |= source.at(x + i * stepX, y + i * stepY);
            }
            return any;
        });
    };
    return grownAlong(grownAlong(mask, 1, 0), 0, 1);
}

}  // namespace

HdrImage weighLight(const HdrImage& mip) {
    const auto maskOf = [&](auto test) {
        return generateImage(mip.width, mip.height, [&](int x, int y) -> std::uint8_t { return test(mip.at(x, y)); });
    };
    const TexelMask nearChart = grown(maskOf([](const glm::vec4& texel) { return texel.a > 0; }), 1);
    const TexelMask nearBlack = grown(
        maskOf([](const glm::vec4& texel) { return texel.a > 0 && maxComponent(texel) <= 0; }), kBlackGutterWidth);

    return generateImage(mip.width, mip.height, [&](int x, int y) {
        const glm::vec3 light = glm::max(glm::vec3(mip.at(x, y)), 0.0f);
        if (mip.at(x, y).a > 0) return glm::vec4(light, kCoveredWeight);
        if (nearChart.at(x, y) != 0) return glm::vec4(light, kRimWeight);
        return glm::vec4(light, maxComponent(light) > 0 || nearBlack.at(x, y) != 0 ? kGutterWeight : 0);
    });
}

}  // namespace sconce
