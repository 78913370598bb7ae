#include "bake/gather/final_gather.hpp"

#include <algorithm>
#include <cassert>

#include "bake/trace/sampling.hpp"

namespace sconce::baking {
namespace {

constexpr float kDarkShare = 0.03f;   // Of the mean brightness, below which noise counts as absolute.
constexpr float kLeastShare = 0.25f;  // Of the mean samples, in case the forecast missed a small light.
constexpr float kMostShare = 8;
constexpr int kSparseSamples = 8;  // A gather with fewer is sparse.

constexpr int kSpreadings = 24;
// As a share of the texel's light. Spreading blurs, so guided rays, which leave few spikes, keep more of them.
constexpr float kLeastLimit = 0.25f, kLeastGuidedLimit = 0.75f;

// For each patch: its brightness, and how noisy one ray is against that.
std::vector<glm::vec2> smoothedForecasts(const TexelSet& set, std::span<const Neighbors> neighbors,
                                         std::span<const Forecast> forecasts) {
    std::vector<glm::vec3> values;
    double sum = 0;
    for (std::size_t i = 0; i < forecasts.size(); ++i) {
        values.emplace_back(forecasts[i].brightness, forecasts[i].rayVariance, 0);
        sum += forecasts[i].brightness * static_cast<float>(set.patches[i].count);
    }
    const float dark = kDarkShare * static_cast<float>(sum / static_cast<double>(set.texels.size()));
    std::vector<glm::vec2> expected;
    for (const glm::vec3& value : smoothed(set, neighbors, smoothed(set, neighbors, values))) {
        expected.emplace_back(value.x, value.y > 0 ? std::sqrt(value.y) / (value.x + dark) : 0);
    }
    return expected;
}

// The most brightness that one of a patch's rays may bring. What it has beyond that is a spike, and is spread out.
float spikeLimit(float expected, int rays, const Neighbors& neighbors, const FinalGather& plan) {
    constexpr float kLimitInRays = 24;  // With few rays, the mean rays' worth that one may bring.
    const float share =
        std::max(plan.glimpses.empty() ? kLeastLimit : kLeastGuidedLimit, kLimitInRays / static_cast<float>(rays));

    // In a gather as sparse as a faint layer's, that would let through nearly anything, and the forecast may hold a
    // spike of its own. So both are capped, the forecast by the median around it. With more rays that only blurs.
    constexpr float kMostTimes = 2;
    if (plan.samples >= kSparseSamples) return expected * share;
    std::array<float, Neighbors::kMost> around{};
    std::ranges::transform(neighbors, around.begin(), [&](Index patch) { return plan.forecasts[patch].brightness; });
    std::nth_element(around.begin(), around.begin() + neighbors.count / 2, around.begin() + neighbors.count);
    return std::min(expected, kMostTimes * around[neighbors.count / 2]) * std::min(share, kMostTimes);
}

// Samples in proportion to the standard deviation give the least variance in all (Neyman, 1934).
std::vector<int> shareSamples(const TexelSet& set, std::span<const glm::vec2> expected, int samples) {
    float scale = 1;
    // A large texel stands for more of the level, and has fewer beside it to be averaged with.
    const float usual = set.patches[set.patches.size() / 2].texelSize;
    const auto widthOf = [&](std::size_t patch) {
        return std::clamp(set.patches[patch].texelSize / usual, 0.3f, 3.0f);
    };
    const auto shareOf = [&](std::size_t patch) {
        return std::clamp(scale * (expected[patch].y + 0.01f) * widthOf(patch), kLeastShare, kMostShare);
    };
    for (int round = 0; round < 12; ++round) {
        double sum = 0;
        for (std::size_t i = 0; i < expected.size(); ++i) sum += shareOf(i) * static_cast<float>(set.patches[i].count);
        scale *= static_cast<float>(static_cast<double>(set.texels.size()) / sum);
    }
    std::vector<int> counts(expected.size());
    // A thin chart's patches have few texels to average, and would show a sparse gather's single rays as blotches.
    const int leastInPatch = samples < kSparseSamples ? 16 * samples : 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        const auto share = static_cast<int>(std::lround(shareOf(i) * static_cast<float>(samples)));
        counts[i] = std::max({share, leastInPatch / static_cast<int>(set.patches[i].count), 1});
    }
    return counts;
}

RayGuide guideOf(const TexelSet& set, const Neighbors& neighbors, std::span<const std::vector<Glimpse>> glimpses) {
    RayGuide guide(set.patches[neighbors.patches[0]].center.normal);
    for (const Index other : neighbors) {
        for (const Glimpse& glimpse : glimpses[other]) guide.add(glimpse, 1 / static_cast<float>(neighbors.count));
    }
    guide.finish();
    return guide;
}

// The guide gets as many of the samples as its share of the light. Where that is small, one even lattice does better.
int guidedAmong(int samples, const RayGuide& guide) {
    constexpr float kLeastGuided = 0.2f, kMostGuided = 0.6f;
    if (guide.share() < kLeastGuided) return 0;
    return static_cast<int>(static_cast<float>(samples) * std::min(guide.share(), kMostGuided));
}

}  // namespace

std::vector<Estimate> gatherAll(const Gatherer& gatherer, const TexelSet& set, std::span<const Neighbors> neighbors,
                                const FinalGather& plan, Workers& workers) {
    assert(plan.samples > 0 && plan.forecasts.size() == set.patches.size());
    const std::vector<glm::vec2> expected = smoothedForecasts(set, neighbors, plan.forecasts);
    const std::vector<int> counts = shareSamples(set, expected, plan.samples);
    std::vector<Estimate> estimates(set.texels.size());
    std::vector<glm::vec3> heldBack(set.patches.size());
    const auto gatherPatch = [&](std::size_t i) {
        Gatherer::Request request{.samples = counts[i],
                                  .seed = hash(plan.seed, i),
                                  .expected = expected[i].x,
                                  .reflected = plan.reflected,
                                  .layerTracer = plan.layerTracer};
        if (plan.spreadsSpikes) request.rayLimit = spikeLimit(expected[i].x, counts[i], neighbors[i], plan);
        std::optional<RayGuide> guide;
        if (!plan.glimpses.empty()) {
            request.guide = &guide.emplace(guideOf(set, neighbors[i], plan.glimpses));
            request.guidedSamples = guidedAmong(counts[i], *guide);
            request.samples -= request.guidedSamples;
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

float relativeNoise(std::span<const Incoming> lampLight, std::span<const Estimate> estimates) {
    assert(lampLight.size() == estimates.size());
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
