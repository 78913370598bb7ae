#include "bake/layers/layer_texels.hpp"

#include <algorithm>

#include "bake/denoise/denoise.hpp"
#include "bake/gather/final_gather.hpp"
#include "bake/gather/lamps.hpp"
#include "bake/layers/door_chain.hpp"

namespace sconce::baking {
namespace {

constexpr int kFewestLayerSamples = 3;
constexpr int kLookingSites = 2;       // Of each texel in the open, through a door.
constexpr float kSpikeInDoorRays = 3;  // The mean rays' worth that one may bring to its own texel.

class RegionLighter {
public:
    RegionLighter(const Transport& transport, Layer& layer, const PatchRegion& region,
                  std::span<const float> otherLight, Workers& workers)
        : transport_(transport),
          layer_(layer),
          region_(region),
          otherLight_(otherLight),
          workers_(workers),
          chain_(transport, layer, transport.tracer),
          samples_(transport.settings.samples),
          seed_(hash(transport.settings.seed, layer.source->light,
                     layer.doorway != nullptr ? layer.doorway->door() : -1)) {}

    std::vector<Incoming> run(const LayerSolver& solver) {
        std::vector<Incoming> light = lightByPassingLamps();
        std::vector<Estimate> estimates(light.size());
        if (layer_.doorway != nullptr) {
            std::vector<glm::vec3> heldBack(region_.patches.size());
            workers_.share(
                region_.patches.size(), [&](std::size_t i) { heldBack[i] = lookThroughDoor(i, estimates); },
                [&](std::size_t i, Archive& archive) { archive(region_.set.partOf(estimates, i), heldBack[i]); });
            if (denoises()) spreadSpikes(region_.set, region_.neighbors, std::move(heldBack), estimates);
        }

        std::vector<glm::vec3> direct(light.size());
        for (std::size_t i = 0; i < light.size(); ++i) direct[i] = light[i].color + estimates[i].light.color;
        replaceDirect(light, estimates);
        solver.bounce(layer_);

        const std::vector<Estimate> bounced = gatherBounces(direct);
        for (std::size_t i = 0; i < light.size(); ++i) {
            estimates[i].light += bounced[i].light;
            estimates[i].variance += bounced[i].variance;
        }
        if (denoises()) denoise(transport_.geometry(), region_.set, region_.neighbors, samples_, estimates, workers_);
        for (std::size_t i = 0; i < light.size(); ++i) light[i] += estimates[i].light;
        return light;
    }

private:
    bool denoises() const { return transport_.settings.denoised; }

    // How much of a patch's light is this layer's. That is more than all where it takes most of the other light away.
    float shareOf(Index patch) const {
        constexpr float kMostShare = 2;
        const float own = layer_.brightnessAt(patch);
        const float left = otherLight_[patch] + brightness(layer_.lightAt(patch));
        return own / (std::max(left, own / kMostShare) + layer_.source->floor);
    }

    std::vector<Incoming> lightByPassingLamps() const {
        const auto mayReach = [&](const Lamp& lamp, const Patch& patch) {
            const float slack = kPatchSide * patch.texelSize + lamp.radius();
            return chain_.mayPass(lamp.rayFrom(patch.center.position, {0, 0}), slack);
        };
        return lightByLamps(chain_.shadows(), layer_.source->lamps, region_.set, samples_, hash(seed_, 1), workers_,
                            mayReach);
    }

    // A doorway is small, so few rays pass it, and one that meets a hot spot would leave a speck.
    float rayLimit(std::span<const DoorRay> rays) const {
        if (!denoises() || rays.empty()) return std::numeric_limits<float>::infinity();
        float light = 0;
        for (const DoorRay& ray : rays) light += std::abs(brightness(ray.admitted)) * ray.weight;
        return kSpikeInDoorRays * light / static_cast<float>(rays.size());
    }

    // Returns the light that it held back, as a mean over the patch.
    glm::vec3 lookThroughDoor(std::size_t index, std::span<Estimate> estimates) const {
        if (!std::ranges::binary_search(layer_.doorway->viewers(), region_.patches[index])) return glm::vec3(0);

        const Patch& patch = region_.set.patches[index];
        const std::vector<SurfacePoint> sites = sitesOf(transport_.geometry(), region_.set, patch);
        const float share = shareOf(region_.patches[index]);
        const int count = std::max(static_cast<int>(static_cast<float>(samples_) * share / 4), kFewestLayerSamples);
        const std::optional<SourceFinder> sources = chain_.sourcesFor(sites, count, hash(seed_, 2, index));

        // A buried texel's sites may lie on both sides of the leaf, and must count as they did with it shut.
        const auto isBuried = [](const Texel& texel) { return texel.burial != Burial::None; };
        const int looking = std::ranges::any_of(region_.set.texelsOf(patch), isBuried) ? kSitesPerTexel : kLookingSites;

        // So few rays bound the variance better by their squares than by a split. The denoiser tightens it.
        const std::span<Estimate> own = region_.set.partOf(estimates, index);
        float variance = 0;
        const auto add = [&](Index site, const glm::vec3& light, const glm::vec3& direction) {
            own[site % patch.count].light.add(light / static_cast<float>(looking), direction);
            variance += square(brightness(light) / static_cast<float>(looking)) / static_cast<float>(patch.count);
        };
        std::vector<DoorRay> rays;
        std::vector<Index> siteOfRay;
        for (Index i = 0; i < looking * patch.count; ++i) {
            const SurfacePoint& site = sites[i];
            const Index inLattice = i % patch.count * 7 % kPatchTexels + i / patch.count * kPatchTexels;
            const glm::vec2 shift =
                latticePoint(static_cast<int>(inLattice), looking * kPatchTexels, randomPair(hash(seed_, 3, index)));
            const auto addAimed = [&](const glm::vec3& light, const Ray& ray) {
                add(i, light * std::max(glm::dot(site.normal, ray.direction), 0.0f), ray.direction);
            };
            chain_.look(site, count, shift, sources, addAimed, rays);
            siteOfRay.resize(rays.size(), i);
        }

        const float limit = rayLimit(rays);
        glm::vec3 heldBack(0);
        for (std::size_t i = 0; i < rays.size(); ++i) {
            const glm::vec3 light = rays[i].admitted * rays[i].weight;
            const glm::vec3 kept = brightness(light) > limit ? light * (limit / brightness(light)) : light;
            add(siteOfRay[i], kept, rays[i].direction);
            heldBack += light - kept;
        }
        for (Estimate& estimate : own) estimate.variance = variance;
        return heldBack / static_cast<float>(looking * patch.count);
    }

    void replaceDirect(std::span<const Incoming> beams, std::span<const Estimate> glow) {
        for (std::size_t i = 0; i < region_.patches.size(); ++i) {
            const Patch& patch = region_.set.patches[i];
            glm::vec3 beamSum(0);
            glm::vec3 glowSum(0);
            for (Index texel = patch.first; texel < patch.first + patch.count; ++texel) {
                beamSum += beams[texel].color;
                glowSum += glow[texel].light.color;
            }
            layer_.beams[region_.patches[i]] = beamSum / static_cast<float>(patch.count);
            layer_.glow[region_.patches[i]] = glowSum / static_cast<float>(patch.count);
        }
    }

    std::vector<glm::vec3> reflectedByAddress(std::span<const glm::vec3> direct) const {
        const TexelSet& whole = transport_.set;
        std::vector<glm::vec3> reflected(transport_.atlas.addressCount());
        const auto fill = [&](Index patch, const glm::vec3& radiance) {
            for (const Texel& texel : whole.texelsOf(whole.patches[patch])) reflected[texel.address] = radiance;
        };
        for (const Index patch : layer_.reach) fill(patch, layer_.reflected[patch]);
        for (std::size_t i = 0; i < layer_.onLeaf.size(); ++i)
            fill(layer_.doorway->leaf()[i], layer_.reflected[whole.patches.size() + i]);
        for (std::size_t i = 0; i < region_.patches.size(); ++i) {
            const Index patch = region_.patches[i];
            for (Index t = 0; t < whole.patches[patch].count; ++t) {
                const Index texel = whole.patches[patch].first + t;
                reflected[whole.texels[texel].address] =
                    transport_.solver.texelAlbedo(texel) *
                    (direct[region_.set.patches[i].first + t] + layer_.bounced[patch]);
            }
        }
        return reflected;
    }

    std::vector<Estimate> gatherBounces(std::span<const glm::vec3> direct) const {
        if (transport_.settings.bounces == 0) return std::vector<Estimate>(direct.size());
        std::vector<Forecast> forecasts;
        float meanShare = 0;
        for (const Index patch : region_.patches) {
            forecasts.push_back({layer_.brightnessAt(patch) + otherLight_[patch],
                                 transport_.solver.forecastAt(patch, layer_.reflected).rayVariance});
            meanShare += shareOf(patch) / static_cast<float>(region_.patches.size());
        }
        const Tracer open = layer_.doorway != nullptr ? transport_.tracer.with(layer_.doorway->stateAt(layer_.pose))
                                                      : transport_.tracer;
        const std::vector<glm::vec3> reflected = reflectedByAddress(direct);
        const int samples =
            std::max(static_cast<int>(std::lround(static_cast<float>(samples_) * meanShare)), kFewestLayerSamples);
        return gatherAll(transport_.gatherer, region_.set, region_.neighbors,
                         {samples, hash(seed_, 4), denoises(), reflected, forecasts, &open}, workers_);
    }

    const Transport& transport_;
    Layer& layer_;
    const PatchRegion& region_;
    std::span<const float> otherLight_;
    Workers& workers_;
    DoorChain chain_;
    int samples_;
    std::uint32_t seed_;
};

}  // namespace

std::vector<Incoming> lightLayerTexels(const Transport& transport, const LayerSolver& solver, Layer& layer,
                                       const PatchRegion& region, std::span<const float> otherLight, Workers& workers) {
    return RegionLighter(transport, layer, region, otherLight, workers).run(solver);
}

}  // namespace sconce::baking
