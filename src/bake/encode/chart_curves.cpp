#include <limits>
#include <map>
#include <numeric>
#include <span>

#include "bake/compress/blocks.hpp"
#include "bake/encode/brightness.hpp"
#include "bake/encode/weighted_blocks.hpp"
#include "core/color.hpp"
#include "core/math.hpp"
#include "core/random.hpp"

namespace sconce {
namespace {

constexpr std::size_t kCurveSamples = 512;
constexpr int kSmallestCurveCell = 2;  // Below this the curves would outweigh the light, so the page shares one.

constexpr float kSmoothContrast = 1.1f;  // Between two texels. Bands do not show on a steeper slope.
constexpr float kBandingCost = 60;       // A coarse step shows as a band, which is worse than its share of the error.
constexpr float kBlendingCost = 0.4f;

/// A lit texel and the one beside it.
struct TexelPair {
    float light;
    float neighbor;
};

struct ChartSample {
    std::vector<TexelPair> pairs;  ///< From dim to bright.
    float top = 0;

    float quantile(float share) const { return pairs[static_cast<std::size_t>(share * (pairs.size() - 1))].light; }
};

/// `chart` is a list of square cells, by their least texels.
ChartSample sampleChart(const HdrImage& page, std::span<const glm::ivec2> chart, const glm::ivec2& cell) {
    const std::size_t stride = 1 + chart.size() * cell.x * cell.y / (16 * kCurveSamples);
    ChartSample sample;
    for (const glm::ivec2& first : chart) {
        for (int i = 0; i < cell.x * cell.y; ++i) {
            const glm::ivec2 at = first + glm::ivec2(i % cell.x, i / cell.x);
            const glm::vec4& texel = page.at(at.x, at.y);
            if (texel.a >= kRimWeight) sample.top = std::max(sample.top, brightness(texel));
            if (texel.a != kCoveredWeight || brightness(texel) <= 0 || hash(at.x, at.y) % stride != 0) continue;
            const glm::ivec2 next = at + (sample.pairs.size() % 2 == 0 ? glm::ivec2(1, 0) : glm::ivec2(0, 1));
            const bool covered = page.contains(next.x, next.y) && page.at(next.x, next.y).a == kCoveredWeight;
            sample.pairs.push_back({brightness(texel), brightness(covered ? page.at(next.x, next.y) : texel)});
        }
    }
    if (sample.pairs.empty()) sample.pairs.push_back({sample.top, sample.top});
    std::ranges::stable_sort(sample.pairs, {}, &TexelPair::light);
    // Only light that is both very rare and far above the usual is clipped, such as a texel that touches a lamp.
    sample.top = std::min(sample.top, std::max(8 * sample.quantile(0.999f), 4096 * sample.quantile(0.5f)));
    return sample;
}

/// The summed relative error of a curve. A low toe spreads the codes thinly, and bends shadow edges, since the GPU
/// blends codes and not light. A high toe leaves too few codes for the shade.
double curveCost(const ChartSample& sample, const LightCurve& curve) {
    // Errors count in proportion down to well below the light of the chart's dimmer parts.
    // The floor keeps the near-black of cavities from taking half of the codes.
    const float negligible = std::max(0.1f * sample.quantile(0.1f), 0.001f * sample.quantile(0.75f));
    double cost = 0;
    for (std::size_t i = 0; i < sample.pairs.size(); i += 1 + sample.pairs.size() / kCurveSamples) {
        const auto [light, neighbor] = sample.pairs[i];
        const float step = curve.stepAt(light) / (light + negligible);
        float error = step / 4;  // What rounding costs on average.
        if (std::max(light, neighbor) < kSmoothContrast * std::min(light, neighbor)) {
            error += kBandingCost * square(step);
        } else {
            const float halfway = (light + neighbor) / 2;
            const float blended = std::sqrt(light + curve.scale) * std::sqrt(neighbor + curve.scale) - curve.scale;
            error += kBlendingCost * (halfway - blended) / (halfway + negligible);
        }
        cost += error * square(light / (light + negligible));
    }
    return cost;
}

/// For each number of stops, the lowest toe that reaches the chart's top is tried.
std::uint8_t bestCurve(const ChartSample& sample, const Lightmap& lightmap) {
    int best = 0;
    double leastCost = std::numeric_limits<double>::max();
    for (int stops = 0; stops < 8 && sample.top > 0; ++stops) {
        int byte = stops;
        while (byte + 8 < 256 && curveOf(lightmap, byte).decode(255) < sample.top) byte += 8;
        const double cost = curveCost(sample, curveOf(lightmap, byte));
        if (cost >= leastCost) continue;
        leastCost = cost;
        best = byte;
    }
    return static_cast<std::uint8_t>(best);
}

}  // namespace

void fitChartCurves(const LightMips& page, const HdrImage& weighed, Lightmap& lightmap) {
    const int side = std::gcd(page.cell, weighed.width);
    const glm::ivec2 size(weighed.width, weighed.height);
    const glm::ivec2 cell = side < kSmallestCurveCell ? size : glm::ivec2(side);
    std::map<std::uint32_t, std::vector<glm::ivec2>> cellsOfChart;
    for (int y = 0; y < size.y; y += cell.y) {
        for (int x = 0; x < size.x; x += cell.x) cellsOfChart[page.chartAt({x, y})].emplace_back(x, y);
    }
    std::vector<std::span<const glm::ivec2>> charts;
    charts.reserve(cellsOfChart.size());
    for (const auto& [chart, cells] : cellsOfChart) charts.emplace_back(cells);

    std::vector<ChartSample> samples(charts.size());
    tbb::parallel_for(std::size_t{0}, charts.size(),
                      [&](std::size_t i) { samples[i] = sampleChart(weighed, charts[i], cell); });
    const float top = std::ranges::max_element(samples, {}, &ChartSample::top)->top;
    lightmap.scale = top > 0 ? top / 2.99f : 1;  // The last toe's shortest curve ends at three times the toe.

    Image<std::uint8_t> bytes(size.x / cell.x, size.y / cell.y);
    tbb::parallel_for(std::size_t{0}, charts.size(), [&](std::size_t i) {
        const std::uint8_t byte = bestCurve(samples[i], lightmap);
        for (const glm::ivec2& first : charts[i]) bytes.at(first.x / cell.x, first.y / cell.y) = byte;
    });
    lightmap.curves = {PixelFormat::R8, false, bytes.width, bytes.height, {std::move(bytes.pixels)}};
}

}  // namespace sconce
