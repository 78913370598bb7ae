#include "bake/compress/light_curve.hpp"

#include <limits>
#include <vector>

#include "bake/compress/light_weights.hpp"
#include "core/color.hpp"
#include "core/math.hpp"
#include "core/random.hpp"

namespace sconce {
namespace {

constexpr std::size_t kCurveSamples = 32768;
constexpr int kMostStops = 16;  // Between the toe and the brightest light. Any more, and codes are over 4.5% apart.

constexpr float kBandingCost = 3;  // A coarse step shows as a band, which is worse than its share of the error.

/// A lit texel and the one beside it.
struct TexelPair {
    float light;
    float neighbor;
};

struct PageSurvey {
    std::vector<TexelPair> pairs;  ///< A sample, from dim to bright.
    float brightest = 0;

    float quantile(float share) const { return pairs[static_cast<std::size_t>(share * (pairs.size() - 1))].light; }
};

PageSurvey surveyPage(const HdrImage& page, LightEncoding encoding) {
    const auto level = [&](const glm::vec4& texel) {
        return encoding == LightEncoding::LogRgb ? maxComponent(texel) : brightness(texel);
    };
    const auto isLit = [&](const glm::vec4& texel) { return texel.a == kCoveredWeight && level(texel) > 0; };
    const std::size_t stride = 1 + std::ranges::count_if(page.pixels, isLit) / kCurveSamples;

    PageSurvey survey;
    for (int y = 0; y < page.height; ++y) {
        for (int x = 0; x < page.width; ++x) {
            const glm::vec4& texel = page.at(x, y);
            if (texel.a >= kRimWeight) survey.brightest = std::max(survey.brightest, level(texel));
            if (!isLit(texel) || hash(x, y) % stride != 0) continue;
            const bool across = survey.pairs.size() % 2 == 0;
            const glm::ivec2 next = across ? glm::ivec2(x + 1, y) : glm::ivec2(x, y + 1);
            survey.pairs.push_back(
                {level(texel), level(page.contains(next.x, next.y) ? page.at(next.x, next.y) : texel)});
        }
    }
    std::ranges::stable_sort(survey.pairs, {}, &TexelPair::light);
    return survey;
}

/// The summed relative error of a curve. A low toe spreads the codes thinly, and darkens shadow edges, since the GPU
/// blends codes and not light. A high toe leaves too few codes for dim rooms.
double curveCost(const PageSurvey& survey, float toe, float top, float negligible) {
    const float step = std::log(1 + top / toe) / 255;
    double cost = 0;
    for (const TexelPair& pair : survey.pairs) {
        const float halfway = (pair.light + pair.neighbor) / 2;
        const float blended = std::sqrt(pair.light + toe) * std::sqrt(pair.neighbor + toe) - toe;
        // Rounding costs a quarter of a step on average. The darkening is a parabola between the two texels, whose
        // mean is 2/3 of its peak, and it happens along two axes.
        const float relativeStep = step * (pair.light + toe) / (pair.light + negligible);
        cost += relativeStep / 4 + kBandingCost * square(relativeStep);
        cost += 4.0f / 3 * (halfway - blended) / (halfway + negligible);
    }
    return cost;
}

}  // namespace

LightCurve fitLightCurve(const HdrImage& page, LightEncoding encoding, float blackCodes) {
    const PageSurvey survey = surveyPage(page, encoding);
    float top = 1;
    float toe = 1;
    if (!survey.pairs.empty()) {
        // Only light that is both very rare and far above the usual is clipped, such as a texel that touches a lamp.
        top = std::min(survey.brightest, std::max(8 * survey.quantile(0.999f), 4096 * survey.quantile(0.5f)));
        // Errors count in proportion down to well below the light of the page's dimmer parts.
        // The floor keeps the near-black of cavities from taking half of the codes.
        const float negligible = std::max(0.1f * survey.quantile(0.1f), 0.001f * survey.quantile(0.75f));
        double leastCost = std::numeric_limits<double>::max();
        for (int halfStops = 0; halfStops <= 2 * kMostStops; ++halfStops) {
            const float candidate = top * std::exp2(-0.5f * halfStops);
            const double cost = curveCost(survey, candidate, top, negligible);
            if (cost < leastCost) {
                leastCost = cost;
                toe = candidate;
            }
        }
    }
    const float range = std::log2(1 + top / toe) * 255 / (255 - blackCodes);
    return {.scale = toe, .range = range, .bias = -range * blackCodes / 255};
}

}  // namespace sconce
