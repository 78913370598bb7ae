#include "bake/layers/layer_texels.hpp"

#include <algorithm>

#include "bake/lightmap/denoise.hpp"
#include "bake/lightmap/final_gather.hpp"
#include "bake/lightmap/lamps.hpp"

namespace sconce::baking {
namespace {

constexpr int kFewestLayerSamples = 3;
constexpr int kLookingSites = 2;       // Of each texel, through a door.
constexpr float kSpikeInGlimpses = 3;  // The mean glimpses' worth that one may bring to its own texel.

class RegionLighter {
public:
    RegionLighter(const Transport& transport, Layer& layer, const PatchRegion& region,
                  std::span<const float> otherLight, Job& job)
        : transport_(transport),
          layer_(layer),
          region_(region),
          otherLight_(otherLight),
          job_(job),
          shadows_(transport.tracer.through(layer.doors())),
          samples_(job.report().samples),
          seed_(hash(transport.options.seed, layer.source != nullptr ? layer.source->light : -1,
                     layer.doorway != nullptr ? layer.doorway->door() : -1)) {}

    std::vector<Incoming> run(const LayerSolver& solver) {
        std::vector<Incoming> light = lightByPassingLamps();
        std::vector<Estimate> estimates(light.size());
        if (layer_.doorway != nullptr) {
            std::vector<glm::vec3> heldBack(region_.patches.size());
            job_.share(
                region_.patches.size(), [&](std::size_t i) { heldBack[i] = lookThroughDoor(i, estimates); },
                [&](std::size_t i, Archive& archive) { archive(region_.set.partOf(estimates, i), heldBack[i]); });
            if (denoises()) spreadSpikes(region_.set, region_.neighbors, std::move(heldBack), estimates);
        }

        std::vector<glm::vec3> direct(light.size());
        for (std::size_t i = 0; i < light.size(); ++i) direct[i] = light[i].color + estimates[i].light.color;
        replaceDirect(direct);
        solver.bounce(layer_);

        const std::vector<Estimate> bounced = gatherBounces(direct);
        for (std::size_t i = 0; i < light.size(); ++i) {
            estimates[i].light += bounced[i].light;
            estimates[i].variance += bounced[i].variance;
        }
        if (denoises()) denoise(transport_.geometry(), region_.set, region_.neighbors, estimates, job_);
        for (std::size_t i = 0; i < light.size(); ++i) light[i] += estimates[i].light;
        return light;
    }

private:
    bool denoises() const { return transport_.options.denoiser != Denoiser::Off; }

    // How much of a patch's light is this layer's.
    float shareOf(Index patch) const {
        return layer_.brightnessAt(patch) / (layer_.brightnessAt(patch) + otherLight_[patch] + layer_.faintest);
    }

    std::vector<Incoming> lightByPassingLamps() const {
        const auto mayReach = [&](const Lamp& lamp, const Patch& patch) {
            const float slack = kPatchSide * patch.texelSize + lamp.radius();
            return layer_.mayPass(lamp.rayFrom(patch.center.position, {0, 0}), slack);
        };
        return lightByLamps(shadows_, layer_.lamps, region_.set, samples_, hash(seed_, 1), job_, mayReach);
    }

    // A doorway is small, so few rays pass it, and one that meets a hot spot would leave a speck.
    float radianceLimit(std::span<const Glimpse> glimpses) const {
        float light = 0;
        float weight = 0;
        for (const Glimpse& glimpse : glimpses) {
            light += std::abs(brightness(layer_.admitted(glimpse))) * glimpse.weight;
            weight += glimpse.weight;
        }
        return denoises() && weight > 0 ? kSpikeInGlimpses * light / weight : std::numeric_limits<float>::infinity();
    }

    // Returns the light that it held back, as a mean over the patch.
    glm::vec3 lookThroughDoor(std::size_t index, std::span<Estimate> estimates) const {
        const Doorway& doorway = *layer_.doorway;
        const auto seesDoor = [&](Index patch) { return !doorway.glimpsesOf(patch).empty(); };
        if (std::ranges::none_of(transport_.neighbors[region_.patches[index]], seesDoor)) return glm::vec3(0);

        const Patch& patch = region_.set.patches[index];
        const std::vector<SurfacePoint> sites = sitesOf(transport_.geometry(), region_.set, patch);
        const float share = shareOf(region_.patches[index]);
        const int count = std::max(static_cast<int>(static_cast<float>(samples_) * share / 4), kFewestLayerSamples);
        std::optional<SourceFinder> sources;
        if (layer_.hasSources()) {
            sources.emplace(transport_.gatherer.emitters(), transport_.gatherer.sky(), shadows_, sites, count,
                            hash(seed_, 2, index));
        }

        // So few rays bound the variance better by their squares than by a split. The denoiser tightens it.
        const std::span<Estimate> own = region_.set.partOf(estimates, index);
        float variance = 0;
        const auto add = [&](Index site, const glm::vec3& light, const glm::vec3& direction) {
            own[site % patch.count].light.add(light / float{kLookingSites}, direction);
            variance += square(brightness(light) / kLookingSites) / static_cast<float>(patch.count);
        };
        std::vector<Glimpse> glimpses;
        std::vector<Index> siteOfGlimpse;
        for (Index i = 0; i < kLookingSites * patch.count; ++i) {
            const SurfacePoint& site = sites[i];
            const Index inLattice = i % patch.count * 7 % kPatchTexels + i / patch.count * kPatchTexels;
            const glm::vec2 shift = latticePoint(static_cast<int>(inLattice), kLookingSites * kPatchTexels,
                                                 randomPair(hash(seed_, 3, index)));
            doorway.look(site, count, shift, sources ? &*sources : nullptr, glimpses);
            siteOfGlimpse.resize(glimpses.size(), i);
            if (!sources) continue;
            sources->aim(site.position, doorway.coneFrom(site), shift, [&](const glm::vec3& light, const Ray& ray) {
                add(i, light * std::max(glm::dot(site.normal, ray.direction), 0.0f), ray.direction);
            });
        }

        const float limit = radianceLimit(glimpses);
        glm::vec3 heldBack(0);
        for (std::size_t i = 0; i < glimpses.size(); ++i) {
            const glm::vec3 radiance = layer_.admitted(glimpses[i]);
            const glm::vec3 kept = brightness(radiance) > limit ? radiance * (limit / brightness(radiance)) : radiance;
            add(siteOfGlimpse[i], kept * glimpses[i].weight, glimpses[i].direction);
            heldBack += (radiance - kept) * glimpses[i].weight;
        }
        for (Estimate& estimate : own) estimate.variance = variance;
        return heldBack / static_cast<float>(kLookingSites * patch.count);
    }

    void replaceDirect(std::span<const glm::vec3> direct) {
        for (std::size_t i = 0; i < region_.patches.size(); ++i) {
            const Patch& patch = region_.set.patches[i];
            glm::vec3 sum(0);
            for (const glm::vec3& light : direct.subspan(patch.first, patch.count)) sum += light;
            layer_.direct[region_.patches[i]] = sum / static_cast<float>(patch.count);
        }
    }

    std::vector<glm::vec3> reflectedByAddress(std::span<const glm::vec3> direct) const {
        const TexelSet& whole = transport_.set;
        std::vector<glm::vec3> reflected(transport_.atlas.addressCount());
        for (Index patch = 0; patch < whole.patches.size(); ++patch) {
            if (layer_.reflected[patch] == glm::vec3(0)) continue;
            for (const Texel& texel : whole.texelsOf(whole.patches[patch]))
                reflected[texel.address] = layer_.reflected[patch];
        }
        for (std::size_t i = 0; i < region_.patches.size(); ++i) {
            const Index patch = region_.patches[i];
            for (Index t = 0; t < whole.patches[patch].count; ++t) {
                const Index texel = whole.patches[patch].first + t;
                reflected[whole.texels[texel].address] =
                    transport_.solver->texelAlbedo(texel) *
                    (direct[region_.set.patches[i].first + t] + layer_.bounced[patch]);
            }
        }
        return reflected;
    }

    std::vector<Estimate> gatherBounces(std::span<const glm::vec3> direct) const {
        if (transport_.options.bounces == 0) return std::vector<Estimate>(direct.size());
        std::vector<Forecast> forecasts;
        float meanShare = 0;
        for (const Index patch : region_.patches) {
            forecasts.push_back({layer_.brightnessAt(patch) + otherLight_[patch],
                                 transport_.solver->forecastAt(patch, layer_.reflected).rayVariance});
            meanShare += shareOf(patch) / static_cast<float>(region_.patches.size());
        }
        const Tracer open = transport_.tracer.withOpen(layer_.doorway != nullptr ? std::vector{layer_.doorway->door()}
                                                                                 : std::vector<int>());
        const std::vector<glm::vec3> reflected = reflectedByAddress(direct);
        const int samples =
            std::max(static_cast<int>(std::lround(static_cast<float>(samples_) * meanShare)), kFewestLayerSamples);
        return gatherAll(transport_.gatherer, region_.set, region_.neighbors,
                         {samples, hash(seed_, 4), denoises(), reflected, forecasts, &open}, job_);
    }

    const Transport& transport_;
    Layer& layer_;
    const PatchRegion& region_;
    std::span<const float> otherLight_;
    Job& job_;
    Tracer shadows_;
    int samples_;
    std::uint32_t seed_;
};

}  // namespace

std::vector<Incoming> lightLayerTexels(const Transport& transport, const LayerSolver& solver, Layer& layer,
                                       const PatchRegion& region, std::span<const float> otherLight, Job& job) {
    return RegionLighter(transport, layer, region, otherLight, job).run(solver);
}

}  // namespace sconce::baking
