#include "bake/gather/bounces.hpp"

#include <algorithm>
#include <cassert>

#include "bake/trace/sampling.hpp"

namespace sconce::baking {
namespace {

constexpr int kAlbedoSites = 2;
constexpr float kSettled = 0.002f;  // The mean share of a patch's light that all later bounces would add.

// Light far below the mean counts for less, or the crevices of white things would keep a bake bouncing.
float meanRelativeGain(std::span<const glm::vec3> before, std::span<const glm::vec3> after) {
    constexpr double kDarkShare = 0.01;
    double total = 0;
    for (const glm::vec3& light : after) total += maxComponent(glm::abs(light));
    if (total == 0) return 0;
    const auto count = static_cast<double>(after.size());
    double sum = 0;
    for (std::size_t i = 0; i < after.size(); ++i)
        sum += maxComponent(glm::abs(after[i] - before[i])) /
               (maxComponent(glm::abs(after[i])) + kDarkShare * total / count);
    return static_cast<float>(sum / count);
}

// For each address, the patch that its texel is in, if it has one.
std::vector<Index> patchesByAddress(const Atlas& atlas, const TexelSet& set) {
    if (!set.patchOfAddress.empty()) return set.patchOfAddress;
    std::vector<Index> patchAt(atlas.addressCount(), kNone);
    for (Index patch = 0; patch < set.patches.size(); ++patch) {
        for (const Texel& texel : set.texelsOf(set.patches[patch])) patchAt[texel.address] = patch;
    }
    return patchAt;
}

}  // namespace

void Settling::add(std::span<const glm::vec3> before, std::span<const glm::vec3> after) {
    // The gains fall geometrically, which says what the rest of them come to.
    const float gain = meanRelativeGain(before, after);
    settled_ = gain * gain <= kSettled * (lastGain_ - gain) || gain < kSettled / 20;
    lastGain_ = gain;
}

BounceSolver::BounceSolver(const Geometry& geometry, const Atlas& atlas, const TexelSet& set,
                           const std::vector<Neighbors>& neighbors, const std::vector<Incoming>& lampLight,
                           std::vector<Links>&& links, std::optional<int> bounces, const WarningSink& warn)
    : atlas_(atlas),
      set_(set),
      lampLight_(lampLight),
      albedos_(set.texels.size()),
      patchAlbedos_(set.patches.size()),
      reflectedLamps_(set.patches.size()),
      patchAt_(patchesByAddress(atlas, set)),
      translucence_(geometry, atlas, set, [this](Index address) { return patchAt_[address]; }),
      links_(std::move(links)),
      gathered_(set.patches.size()),
      reflected_(set.patches.size()) {
    assert(lampLight.size() == set.texels.size() && links_.size() == set.patches.size());
    std::vector<Incoming> mixed;
    const std::span<const Incoming> lit = lampLightToReflect(mixed);
    parallelFor(set.patches.size(), [&](std::size_t index) {
        const Patch& patch = set.patches[index];
        gathered_[index] = links_[index].unbounced;
        // A sealed cavity stays black. If it were white, a stray ray's light would echo in it for ever.
        if (!atlas.charts[patch.chart].frontSeen) return;
        for (Index texel = patch.first; texel < patch.first + patch.count; ++texel) {
            glm::vec3& albedo = albedos_[texel];
            for (int site = 0; site < kAlbedoSites; ++site)
                albedo += albedoAt(geometry, set.texels[texel].sites[site].point());
            albedo /= kAlbedoSites;
            patchAlbedos_[index] += albedo / static_cast<float>(patch.count);
            reflectedLamps_[index] += albedo * lit[texel].color / static_cast<float>(patch.count);
        }
    });
    if (bounces == 0) return;
    if (!bounce(bounces.value_or(kMostBounces)) && !bounces)
        warn("the light was still growing after " + std::to_string(kMostBounces) +
             " bounces: a closed room reflects nearly all of it; darken its materials");
    gathered_ = smoothed(set, neighbors, gathered_);  // The sparse gather is noisy.
    reflected_ = reflectedByPatch();
}

std::span<const Incoming> BounceSolver::lampLightToReflect(std::vector<Incoming>& mixed) const {
    if (translucence_.empty()) return lampLight_;
    mixed.assign(lampLight_.begin(), lampLight_.end());
    translucence_.mixTexels(mixed);
    return mixed;
}

std::vector<glm::vec3> BounceSolver::reflectedByPatch() const {
    std::vector<glm::vec3> reflected = gathered_;
    translucence_.mixPatches(reflected);
    for (std::size_t i = 0; i < links_.size(); ++i) reflected[i] = reflectedLamps_[i] + patchAlbedos_[i] * reflected[i];
    return reflected;
}

bool BounceSolver::bounce(int most) {
    std::vector<glm::vec3> next(links_.size());
    Settling settling;
    for (count_ = 1; count_ < most && !settling.settled(); ++count_) {
        const std::vector<glm::vec3> reflected = reflectedByPatch();
        parallelFor(links_.size(), [&](std::size_t i) { next[i] = links_[i].unbounced + links_[i].gather(reflected); });
        settling.add(gathered_, next);
        std::swap(gathered_, next);
    }
    return settling.settled();
}

Forecast BounceSolver::forecastAt(Index patch, std::span<const glm::vec3> reflected) const {
    float mean = 0;
    float meanSquare = 0;
    links_[patch].forEach([&](Index seen, const glm::vec3& tint) {
        const float radiance = brightness(reflected[seen] * tint);
        mean += radiance * links_[patch].weight;
        meanSquare += square(radiance) * links_[patch].weight;
    });
    return {mean, std::max(meanSquare - square(mean), 0.0f)};
}

std::vector<Forecast> BounceSolver::forecast() const {
    std::vector<Forecast> forecasts(links_.size());
    parallelFor(links_.size(), [&](std::size_t index) {
        const Links& links = links_[index];
        const Forecast bounces = forecastAt(index, reflected_);
        const Patch& patch = set_.patches[index];
        float lamps = 0;
        for (const Incoming& light : lampLight_.subspan(patch.first, patch.count)) lamps += brightness(light.color);
        forecasts[index] = {lamps / static_cast<float>(patch.count) + brightness(links.unbounced) + bounces.brightness,
                            bounces.rayVariance + links.unbouncedRayVariance};
    });
    return forecasts;
}

std::vector<std::vector<Glimpse>> BounceSolver::glimpses(const SkySampler& sky) const {
    constexpr float kBrightRay = 2;  // In mean rays.
    std::vector<std::vector<Glimpse>> all(links_.size());
    parallelFor(links_.size(), [&](std::size_t index) {
        const Links& links = links_[index];
        const float mean = brightness(gathered_[index]);
        if (!(mean > 0)) return;
        const auto offer = [&](const glm::vec3& way, const glm::vec3& radiance) {
            const float excess = brightness(radiance) / mean - kBrightRay;
            if (excess > 0) all[index].push_back({normalizeOr(way, {}), excess * links.weight});
        };
        links.forEach([&](Index seen, const glm::vec3& tint) {
            if (brightness(reflected_[seen]) > kBrightRay * mean)
                offer(set_.patches[seen].center.position - set_.patches[index].center.position,
                      reflected_[seen] * tint);
        });
        for (const glm::vec3 way : links.toSky) offer(way, sky.radiance(glm::normalize(way)));
    });
    return all;
}

std::vector<Incoming> BounceSolver::roughLight() const {
    std::vector<Incoming> light(lampLight_.begin(), lampLight_.end());
    for (std::size_t i = 0; i < set_.patches.size(); ++i) {
        for (Incoming& texel : set_.partOf(light, i)) texel.color += gathered_[i];
    }
    translucence_.mixTexels(light);
    return light;
}

std::vector<glm::vec3> BounceSolver::reflectedByAddress() const {
    if (count_ == 0) return {};
    std::vector<glm::vec3> reflected(atlas_.addressCount()), gathered = gathered_;
    translucence_.mixPatches(gathered);
    std::vector<Incoming> mixed;
    const std::span<const Incoming> lit = lampLightToReflect(mixed);
    parallelFor(links_.size(), [&](std::size_t index) {
        const Patch& patch = set_.patches[index];
        for (Index texel = patch.first; texel < patch.first + patch.count; ++texel) {
            reflected[set_.texels[texel].address] = albedos_[texel] * (lit[texel].color + gathered[index]);
        }
    });
    return reflected;
}

std::vector<Links> findLinks(const Gatherer& gatherer, const Atlas& atlas, const TexelSet& set, int samples,
                             std::uint32_t seed, std::span<const glm::vec3> surroundings, Workers& workers) {
    const int raysPerPatch = std::clamp(samples, 32, 192);
    const std::vector<Index> patchAt = patchesByAddress(atlas, set);
    std::vector<Links> all(set.patches.size());
    const auto linkPatch = [&](std::size_t index) {
        const Patch& patch = set.patches[index];
        const int texels = static_cast<int>(patch.count);
        const int rays = std::min((raysPerPatch + texels - 1) / texels, raysPerPatch / 4);
        std::vector<Link> toAddresses;
        std::vector<glm::vec3> escapes;
        std::array<Estimate, kPatchTexels> estimates;
        gatherer.gather(set, patch,
                        {.samples = rays,
                         .seed = hash(hash(seed, kLinksStream), set.nameOf(index)),
                         .reflected = surroundings,
                         .links = &toAddresses,
                         .escapes = &escapes},
                        estimates);

        Links& links = all[index];
        links.weight = 1 / static_cast<float>(rays * texels);
        for (int t = 0; t < texels; ++t) links.unbounced += estimates[t].light.color / static_cast<float>(texels);
        links.unbouncedRayVariance = estimates[0].variance * static_cast<float>(rays);
        if (2 * std::ssize(escapes) < rays * texels) {
            for (const glm::vec3& way : escapes) links.toSky.emplace_back(glm::round(127.0f * way));
        }
        links.patches.reserve(toAddresses.size());
        for (const Link& link : toAddresses) links.add({patchAt[link.end], link.tint});
    };
    workers.share(all.size(), linkPatch, [&](std::size_t i, Archive& archive) { archive(all[i]); });
    return all;
}

}  // namespace sconce::baking
