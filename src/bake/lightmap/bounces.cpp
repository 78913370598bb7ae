#include "bake/lightmap/bounces.hpp"

#include "core/random.hpp"

namespace sconce::baking {
namespace {

constexpr int kAlbedoSites = 4;
constexpr float kSettled = 0.002f;  // The mean share of a patch's light that all later bounces would add.

float meanRelativeGain(std::span<const glm::vec3> before, std::span<const glm::vec3> after) {
    double sum = 0;
    double count = 0;
    for (std::size_t i = 0; i < after.size(); ++i) {
        if (!(maxComponent(after[i]) > 0)) continue;
        sum += maxComponent(after[i] - before[i]) / maxComponent(after[i]);
        ++count;
    }
    return count > 0 ? static_cast<float>(sum / count) : 0;
}

}  // namespace

BounceSolver::BounceSolver(const Geometry& geometry, const Atlas& atlas, const TexelSet& set,
                           std::span<const Incoming> lampLight)
    : atlas_(atlas),
      set_(set),
      lampLight_(lampLight),
      albedos_(set.texels.size()),
      links_(set.patches.size()),
      gathered_(set.patches.size()) {
    parallelFor(albedos_.size(), [&](std::size_t texel) {
        for (int site = 0; site < kAlbedoSites; ++site)
            albedos_[texel] += albedoAt(geometry, set.texels[texel].sites[site].point());
        albedos_[texel] /= kAlbedoSites;
    });
}

void BounceSolver::link(const Gatherer& gatherer, int raysPerPatch, std::uint32_t seed, Job& job) {
    std::vector<Index> patchAt(atlas_.addressCount(), kNone);
    for (Index patch = 0; patch < set_.patches.size(); ++patch) {
        for (const Texel& texel : set_.texelsOf(set_.patches[patch])) patchAt[texel.address] = patch;
    }
    job.forEach(links_.size(), [&](std::size_t index) {
        const Patch& patch = set_.patches[index];
        const int texels = static_cast<int>(patch.count);
        const int samples = std::min((raysPerPatch + texels - 1) / texels, raysPerPatch / 4);
        std::vector<Index> addresses;
        std::array<Estimate, kPatchTexels> estimates;
        gatherer.gather(patch, {.samples = samples, .seed = hash(seed, index), .addresses = &addresses}, estimates);

        Links& links = links_[index];
        links.weight = 1 / static_cast<float>(samples * texels);
        for (int t = 0; t < texels; ++t) links.unbounced += estimates[t].light.color / static_cast<float>(texels);
        for (Index& address : addresses) address = patchAt[address];
        std::erase(addresses, kNone);
        links.patches.assign(addresses.begin(), addresses.end());
        gathered_[index] = links.unbounced;
    });
}

int BounceSolver::bounce(int most) {
    std::vector<glm::vec3> albedos(links_.size());
    std::vector<glm::vec3> reflectedLamps(links_.size());
    parallelFor(links_.size(), [&](std::size_t index) {
        const Patch& patch = set_.patches[index];
        for (Index texel = patch.first; texel < patch.first + patch.count; ++texel) {
            albedos[index] += albedos_[texel] / static_cast<float>(patch.count);
            reflectedLamps[index] += albedos_[texel] * lampLight_[texel].color / static_cast<float>(patch.count);
        }
    });

    std::vector<glm::vec3> reflected(links_.size());
    std::vector<glm::vec3> next(links_.size());
    int count = 0;
    for (float lastGain = 1; count < most && !settled_; ++count) {
        for (std::size_t i = 0; i < links_.size(); ++i) reflected[i] = reflectedLamps[i] + albedos[i] * gathered_[i];
        parallelFor(links_.size(), [&](std::size_t index) {
            glm::vec3 sum(0);
            for (const Index patch : links_[index].patches) sum += reflected[patch];
            next[index] = links_[index].unbounced + sum * links_[index].weight;
        });
        // The gains fall geometrically, which says what the rest of them come to.
        const float gain = meanRelativeGain(gathered_, next);
        settled_ = gain * gain <= kSettled * (lastGain - gain);
        lastGain = gain;
        std::swap(gathered_, next);
    }
    return count;
}

void BounceSolver::smooth(std::span<const Neighbors> neighbors) {
    std::vector<glm::vec3> smoothed(gathered_.size());
    parallelFor(smoothed.size(), [&](std::size_t index) {
        const Patch& patch = set_.patches[index];
        float total = 0;
        for (const Index other : neighbors[index]) {
            const float turn = 1 - glm::dot(patch.center.normal, set_.patches[other].center.normal);
            const float weight = std::max(1 - 6 * turn, 0.0f) * (other == index ? 2.0f : 1.0f) / links_[other].weight;
            smoothed[index] += gathered_[other] * weight;
            total += weight;
        }
        smoothed[index] /= total;
    });
    gathered_ = std::move(smoothed);
}

std::vector<glm::vec3> BounceSolver::reflectedByAddress() const {
    std::vector<glm::vec3> reflected(atlas_.addressCount());
    parallelFor(links_.size(), [&](std::size_t index) {
        const Patch& patch = set_.patches[index];
        for (Index texel = patch.first; texel < patch.first + patch.count; ++texel) {
            reflected[set_.texels[texel].address] = albedos_[texel] * (lampLight_[texel].color + gathered_[index]);
        }
    });
    return reflected;
}

}  // namespace sconce::baking
