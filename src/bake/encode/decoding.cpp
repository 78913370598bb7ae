#include <algorithm>
#include <cassert>

#include <glm/gtc/color_space.hpp>

#include "assets/images/sun_mask.hpp"
#include "bake/compress/blocks.hpp"
#include "bake/compress/unpack.hpp"
#include "bake/encode/brightness.hpp"
#include "bake/encode/light.hpp"
#include "bake/encode/tint.hpp"
#include "core/bilinear.hpp"
#include "core/color.hpp"
#include "core/math.hpp"

namespace sconce {
namespace {

constexpr float kBandingQuantile = 0.99f;

// Whether a texel lies on a plain surface, where nothing hides a false step.
bool isPlain(const HdrImage& truth, int x, int y) {
    constexpr std::array<glm::ivec2, 4> kAround{{{2, 0}, {-2, 0}, {0, 2}, {0, -2}}};
    constexpr float kMostChange = 0.1f;
    const glm::vec3 here = truth.at(x, y);
    return std::ranges::all_of(kAround, [&](const glm::ivec2& way) {
        if (!truth.contains(x + way.x, y + way.y)) return false;
        const glm::vec4& there = truth.at(x + way.x, y + way.y);
        return there.a > 0 && maxComponent(glm::abs(glm::vec3(there) - here) - kMostChange * here) <= 0;
    });
}

float bandingAmong(std::vector<float>& steps) {
    if (steps.empty()) return 0;
    const auto rank = steps.begin() + static_cast<std::ptrdiff_t>(kBandingQuantile * (steps.size() - 1));
    std::ranges::nth_element(steps, rank);
    return *rank;
}

glm::vec4 sampleClamped(const HdrImage& image, const glm::vec2& uv) {
    return bilinear(image, uv * glm::vec2(image.width, image.height));
}

}  // namespace

// At half the size, chroma is read one mip behind.
LightSampler::LightSampler(const Lightmap& page, int mip)
    : page_(page),
      light_(unpackTexture(page.light, mip)),
      chroma_(page.chroma.empty() ? HdrImage() : unpackTexture(page.chroma, std::max(mip - 1, 0))),
      sunEdges_(page.sunMask.sun < 0 ? HdrImage() : unpackTexture(page.sunMask.edges, mip)),
      sunTint_(page.sunMask.tint.empty() ? HdrImage() : unpackTexture(page.sunMask.tint, mip)) {
    if (!page.sunMask.tint.srgb) return;
    for (glm::vec4& texel : sunTint_.pixels) texel = glm::convertSRGBToLinear(texel);
}

glm::vec3 LightSampler::sunShareAt(const glm::vec2& uv) const {
    if (sunEdges_.empty()) return glm::vec3(0);
    const glm::vec4 codes = sampleClamped(sunEdges_, uv);
    const float share = sunShareOf({codes.r, hasSecondInAlpha(page_.sunMask.edges) ? codes.a : codes.g});
    return share * (sunTint_.empty() ? glm::vec3(1) : glm::vec3(sampleClamped(sunTint_, uv)));
}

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
        const float bright =
            curveAt(page_, uv * glm::vec2(page_.light.width, page_.light.height)).decode(255 * texel.r);
        if (chroma_.empty()) return bright * decodeTint({.center = page_.tint.center}, {0, 0});
        const glm::vec4 codes = sampleClamped(chroma_, uv);
        return bright * decodeTint(page_.tint, {codes.r, page_.hasGreennessInAlpha() ? codes.a : codes.g});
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

LightError measureLightError(const HdrImage& decoded, const HdrImage& truth) {
    assert(decoded.width == truth.width && decoded.height == truth.height);
    double total = 0;
    std::size_t covered = 0;
    for (const glm::vec4& texel : truth.pixels) {
        if (texel.a <= 0) continue;
        total += brightness(texel);
        ++covered;
    }
    if (total <= 0) return {};

    const auto negligible = static_cast<float>(0.1 * total / covered);
    const auto errorAt = [&](int x, int y) {
        const glm::vec3 light = truth.at(x, y);
        return (glm::vec3(decoded.at(x, y)) - light) / (light + negligible);
    };
    double sum = 0;
    std::vector<float> brightnessSteps;
    std::vector<float> colorSteps;
    for (int y = 0; y < truth.height; ++y) {
        for (int x = 0; x < truth.width; ++x) {
            if (truth.at(x, y).a <= 0) continue;
            sum += brightness(glm::abs(errorAt(x, y)));
            const glm::ivec2 next = y % 2 == 0 ? glm::ivec2(x + 1, y) : glm::ivec2(x, y + 1);
            if (!isPlain(truth, x, y) || truth.at(next.x, next.y).a <= 0) continue;
            const glm::vec3 here = truth.at(x, y), there = truth.at(next.x, next.y);

            // A step in brightness is left out of the colour's by comparing the two lights at one brightness.
            const auto falseColor = [&](const glm::vec3& light, const glm::vec3& shown) {
                return brightness(shown) > 0 ? shown * (brightness(light) / brightness(shown)) - light : glm::vec3(0);
            };
            const glm::vec3 shownHere = decoded.at(x, y), shownThere = decoded.at(next.x, next.y);
            const glm::vec3 colorStep = falseColor(there, shownThere) - falseColor(here, shownHere);
            const float reference = brightness(here) + negligible;
            brightnessSteps.push_back(std::abs(brightness(shownThere - there) - brightness(shownHere - here)) /
                                      reference);
            colorSteps.push_back((maxComponent(colorStep) + maxComponent(-colorStep)) / reference);
        }
    }
    return {static_cast<float>(sum / covered), bandingAmong(brightnessSteps), bandingAmong(colorSteps)};
}

}  // namespace sconce
