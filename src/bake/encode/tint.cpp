#include "bake/encode/tint.hpp"

#include "bake/compress/blocks.hpp"
#include "bake/encode/weighted_blocks.hpp"
#include "core/color.hpp"
#include "core/math.hpp"

namespace sconce {
namespace {

constexpr float kCenterSlope = 0.2f;  // As in `LightTint`.
constexpr float kUnseenTint = 0.002f;
constexpr float kDimCode = 8;         // The tint of light that is this far down its chart's curve counts half.
constexpr float kLeastWeight = 0.1f;  // The weight below which a texel does not widen the range.
constexpr std::size_t kTintSamples = 16384;

glm::vec2 tintAxesOf(const glm::vec3& light) {
    return glm::vec2((light.r - light.b) / 2, light.g - brightness(light)) / brightness(light);
}

/// The `u` of `LightTint` for a tint that lies this far from the centre.
glm::vec2 companded(const glm::vec2& offset) {
    return 2.0f * offset / (kCenterSlope + glm::sqrt(square(kCenterSlope) + 4.0f * glm::abs(offset)));
}

/// The mean tint of the lit texels from `first` to `last`. Covered texels share a chart, and blend by brightness.
/// Gutters may belong to different charts, so a dim one counts as much as a bright one.
glm::vec3 meanTint(const HdrImage& page, const Image<float>& codes, glm::ivec2 first, glm::ivec2 last) {
    glm::vec3 covered{0};
    glm::vec3 gutter{0};
    glm::vec2 weight{0};
    for (int y = std::max(first.y, 0); y <= std::min(last.y, page.height - 1); ++y) {
        for (int x = std::max(first.x, 0); x <= std::min(last.x, page.width - 1); ++x) {
            const glm::vec4& texel = page.at(x, y);
            const float bright = brightness(texel);
            if (codes.at(x, y) == 0) continue;
            const float visibility = texel.a * codes.at(x, y) / (codes.at(x, y) + kDimCode);
            weight += glm::vec2(visibility, 1);
            if (texel.a == kCoveredWeight) {
                covered += glm::vec3(tintAxesOf(texel), 1) * std::sqrt(bright);
            } else {
                gutter += glm::vec3(tintAxesOf(texel), 1) * visibility;
            }
        }
    }
    const glm::vec3 sum = covered.z > 0 ? covered : gutter;
    return sum.z > 0 ? glm::vec3(glm::vec2(sum) / sum.z, weight.x / weight.y) : glm::vec3(0);
}

}  // namespace

TintImage tintImageOf(const HdrImage& mip, const Image<float>& codes, const glm::ivec2& size) {
    const glm::ivec2 mipSize(mip.width, mip.height);
    return generateImage(size.x, size.y, [&](int x, int y) {
        const glm::ivec2 first = glm::ivec2(x, y) * mipSize / size;
        const glm::ivec2 last = (glm::ivec2(x + 1, y + 1) * mipSize - 1) / size;
        const glm::vec3 own = meanTint(mip, codes, first, last);
        // Black has no colour, so it takes that of the light which filtering will blend it with.
        return own.z > 0 ? own : meanTint(mip, codes, first - 1, last + 1) * glm::vec3(1, 1, kRimWeight);
    });
}

LightTint fitTint(const TintImage& image) {
    std::vector<glm::vec2> sample;
    Bounds bounds;
    std::size_t count = 0;
    for (const glm::vec3& texel : image.pixels) {
        if (texel.z < kLeastWeight) continue;
        bounds.add(texel);
        if (count++ % (1 + image.pixels.size() / kTintSamples) == 0) sample.emplace_back(texel);
    }
    if (sample.empty()) return {};

    LightTint tint;
    for (int axis = 0; axis < 2; ++axis) {
        const auto median = sample.begin() + std::ssize(sample) / 2;
        std::ranges::nth_element(sample, median, {}, [&](const glm::vec2& axes) { return axes[axis]; });
        tint.center[axis] = (*median)[axis];
    }
    if (std::max(bounds.size().x, bounds.size().y) < kUnseenTint) return tint;
    tint.bias = companded(glm::vec2(bounds.min) - tint.center - kUnseenTint);
    tint.range = companded(glm::vec2(bounds.max) - tint.center + kUnseenTint) - tint.bias;
    return tint;
}

glm::vec2 encodeTint(const LightTint& tint, const glm::vec2& axes) {
    return glm::clamp((companded(axes - tint.center) - tint.bias) / tint.range, 0.0f, 1.0f);
}

glm::vec3 decodeTint(const LightTint& tint, const glm::vec2& codes) {
    const glm::vec2 u = tint.range * codes + tint.bias;
    const glm::vec2 axes = tint.center + u * (glm::abs(u) + kCenterSlope);
    return glm::max(1.0f + axes.x * glm::vec3(1, 0, -1) + axes.y * glm::vec3(-0.5f, 1, -0.5f), 0.0f);
}

}  // namespace sconce
