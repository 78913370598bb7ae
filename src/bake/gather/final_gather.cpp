#include "bake/gather/final_gather.hpp"

#include <algorithm>

#include "core/random.hpp"

namespace sconce::baking {
namespace {

constexpr float kDarkShare = 0.03f;   // Of the mean brightness, below which noise counts as absolute.
constexpr float kLeastShare = 0.25f;  // Of the mean samples, in case the forecast missed a small light.
constexpr float kMostShare = 4;
constexpr float kSpike = 0.25f;     // The share of a texel's light that one ray may bring, given enough rays.
constexpr float kSpikeInRays = 24;  // With few rays, the mean rays' worth that one may bring.
constexpr int kSpreadings = 24;

// A sparse gather, such as a faint layer's, needs a tighter limit. With more rays its blur costs more than it saves.
constexpr int kSparseSamples = 8;
constexpr float kLargestSpike = 2;    // The share that one ray may bring, however few there are.
constexpr float kMostAboveUsual = 2;  // How far a peak of the forecast is believed.

// For each patch: its brightness, and how noisy one ray is against that.
std::vector<glm::vec2> outlookOf(const TexelSet& set, std::span<const Neighbors> neighbors,
                                 std::span<const Forecast> forecasts) {
    std::vector<glm::vec3> values;
    double sum = 0;
    for (std::size_t i = 0; i < forecasts.size(); ++i) {
        values.emplace_back(forecasts[i].brightness, forecasts[i].rayVariance, 0);
        sum += forecasts[i].brightness * static_cast<float>(set.patches[i].count);
    }
    const float dark = kDarkShare * static_cast<float>(sum / static_cast<double>(set.texels.size()));
    std::vector<glm::vec2> outlook;
    for (const glm::vec3& value : smoothed(set, neighbors, smoothed(set, neighbors, values))) {
        outlook.emplace_back(value.x, value.y > 0 ? std::sqrt(value.y) / (value.x + dark) : 0);
    }
    return outlook;
}

// The median of the forecasts around a patch. Their mean is no measure of spikes, since a link may be one itself.
float usualBrightness(const Neighbors& neighbors, std::span<const Forecast> forecasts) {
    std::array<float, Neighbors::kMost> levels{};
    std::size_t count = 0;
    for (const Index patch : neighbors) levels[count++] = forecasts[patch].brightness;
    std::nth_element(levels.begin(), levels.begin() + count / 2, levels.begin() + count);
    return levels[count / 2];
}

// Samples in proportion to the standard deviation give the least variance in all (Neyman, 1934).
std::vector<int> shareSamples(const TexelSet& set, std::span<const glm::vec2> outlook, int samples) {
    float scale = 1;
    const auto shareOf = [&](std::size_t patch) {
        return std::clamp(scale * (outlook[patch].y + 0.01f), kLeastShare, kMostShare);
    };
    for (int round = 0; round < 12; ++round) {
        double sum = 0;
        for (std::size_t i = 0; i < outlook.size(); ++i) sum += shareOf(i) * static_cast<float>(set.patches[i].count);
        scale *= static_cast<float>(static_cast<double>(set.texels.size()) / sum);
    }
    std::vector<int> counts(outlook.size());
    for (std::size_t i = 0; i < counts.size(); ++i)
        counts[i] = std::max(static_cast<int>(std::lround(shareOf(i) * static_cast<float>(samples))), 1);
    return counts;
}

}  // namespace

std::vector<Estimate> gatherAll(const Gatherer& gatherer, const TexelSet& set, std::span<const Neighbors> neighbors,
                                const FinalGather& plan, Workers& workers) {
    const std::vector<glm::vec2> outlook = outlookOf(set, neighbors, plan.forecasts);
    const std::vector<int> counts = shareSamples(set, outlook, plan.samples);
    std::vector<Estimate> estimates(set.texels.size());
    std::vector<glm::vec3> heldBack(set.patches.size());
    const auto gatherPatch = [&](std::size_t i) {
        Gatherer::Request request{.samples = counts[i],
                                  .seed = hash(plan.seed, i),
                                  .expected = outlook[i].x,
                                  .reflected = plan.reflected,
                                  .layerTracer = plan.layerTracer};
        if (plan.spreadsSpikes && plan.samples < kSparseSamples) {
            const float level = std::min(outlook[i].x, kMostAboveUsual * usualBrightness(neighbors[i], plan.forecasts));
            request.rayLimit = level * std::clamp(kSpikeInRays / static_cast<float>(counts[i]), kSpike, kLargestSpike);
        } else if (plan.spreadsSpikes) {
            request.rayLimit = outlook[i].x * std::max(kSpike, kSpikeInRays / static_cast<float>(counts[i]));
        }
        heldBack[i] = gatherer.gather(set, set.patches[i], request, set.partOf(estimates, i));
    };
    workers.share(set.patches.size(), gatherPatch,
                  [&](std::size_t i, Archive& archive) { archive(set.partOf(estimates, i), heldBack[i]); });
    if (plan.spreadsSpikes) spreadSpikes(set, neighbors, std::move(heldBack), estimates);
    return estimates;
}

void spreadSpikes(const TexelSet& set, std::span<const Neighbors> neighbors, std::vector<glm::vec3> heldBack,
                  std::span<Estimate> estimates) {
    for (int i = 0; i < kSpreadings; ++i) heldBack = smoothed(set, neighbors, heldBack);
    for (std::size_t i = 0; i < heldBack.size(); ++i) {
        for (Estimate& estimate : set.partOf(estimates, i))
            estimate.light.add(heldBack[i], set.patches[i].center.normal * (2.0f / 3));
    }
}

std::vector<Estimate> finalGather(const Gatherer& gatherer, const BounceSolver& solver, const TexelSet& set,
                                  std::span<const Neighbors> neighbors, int samples, std::uint32_t seed, bool denoised,
                                  Workers& workers) {
    return gatherAll(gatherer, set, neighbors,
                     {samples, hash(seed, kGatherStream), denoised, solver.reflectedByAddress(), solver.forecast()},
                     workers);
}

float relativeNoise(std::span<const Incoming> lampLight, std::span<const Estimate> estimates) {
    const auto total = [&](std::size_t i) { return brightness(lampLight[i].color + estimates[i].light.color); };
    const auto count = static_cast<double>(estimates.size());
    double mean = 0;
    for (std::size_t i = 0; i < estimates.size(); ++i) mean += total(i) / count;
    if (mean == 0) return 0;
    double sum = 0;
    // A patch's texels share one variance, but no texel's error can be more than its own light.
    for (std::size_t i = 0; i < estimates.size(); ++i)
        sum += std::min(estimates[i].variance / std::pow(total(i) + mean / 10, 2), 1.0);
    return static_cast<float>(std::sqrt(sum / count));
}

std::vector<Incoming> withDirectLight(std::span<const Estimate> estimates, std::vector<Incoming> light) {
    for (std::size_t i = 0; i < light.size(); ++i)
        light[i] += {glm::max(estimates[i].light.color, 0.0f), estimates[i].light.flow};
    return light;
}

}  // namespace sconce::baking
