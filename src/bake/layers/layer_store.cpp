#include "bake/layers/layer_store.hpp"

#include <algorithm>
#include <cassert>

#include "bake/denoise/denoise.hpp"
#include "bake/doors/portal_sampler.hpp"
#include "bake/doors/significance.hpp"
#include "bake/gather/final_gather.hpp"
#include "bake/gather/lamps.hpp"

namespace sconce::baking {
namespace {

constexpr int kFewestLayerSamples = 3;
constexpr int kDoorSites = 2;          // Of each texel in the open, through a door.
constexpr float kSpikeInDoorRays = 3;  // The mean rays' worth that one may bring to its own texel.

// Finds a solved layer's light on each texel of a region. The more other light a patch has, the fewer rays it gets.
// The layer is then solved again from its exact direct light.
class TexelGather {
public:
    TexelGather(const Transport& transport, Layer& layer, const PatchRegion& region, const OtherLight& otherLight,
                SparseTable<glm::vec3>::Pool& addressTables, Workers& workers)
        : transport_(transport),
          layer_(layer),
          region_(region),
          otherLight_(otherLight),
          addressTables_(addressTables),
          workers_(workers),
          portals_(transport, layer, transport.tracer),
          samples_(transport.settings.samples),
          seed_(hash(transport.settings.seed, layer.source->light,
                     layer.doorway != nullptr ? layer.doorway->door() : -1)) {}

    // Each variance is from before the denoiser.
    std::vector<Estimate> run(const LayerSolver& solver) {
        std::vector<Incoming> light = lightByPassingLamps();
        std::vector<Estimate> estimates(light.size());
        if (layer_.doorway != nullptr) {
            std::vector<glm::vec3> heldBack(region_.patches.size());
            workers_.share(
                region_.patches.size(), [&](std::size_t i) { heldBack[i] = gatherThroughDoor(i, estimates); },
                [&](std::size_t i, Archive& archive) { archive(region_.set.partOf(estimates, i), heldBack[i]); });
            if (denoises()) spreadSpikes(region_.set, region_.neighbors, std::move(heldBack), estimates);
        }

        std::vector<glm::vec3> direct(light.size());
        for (std::size_t i = 0; i < light.size(); ++i) direct[i] = light[i].color + estimates[i].light.color;
        if (layer_.seesSources()) {
            // The gather of its bounces finds this light too, as the lightmaps' does.
            for (std::size_t i = 0; i < region_.patches.size(); ++i)
                std::ranges::fill(region_.set.partOf(direct, i), layer_.glow[region_.patches[i]]);
        } else {
            replaceDirect(light, estimates);
            solver.bounce(layer_);
        }

        const std::vector<Estimate> bounced = gatherBounces(direct);
        for (std::size_t i = 0; i < light.size(); ++i) {
            estimates[i].light += bounced[i].light;
            estimates[i].variance += bounced[i].variance;
        }
        std::vector<Estimate> clean = estimates;
        if (denoises()) denoise(transport_.geometry(), region_.set, region_.neighbors, samples_, clean, workers_);
        for (std::size_t i = 0; i < light.size(); ++i) light[i] += clean[i].light;
        if (!transport_.solver.translucence().empty()) {
            const auto patchAt = [&](Index address) {
                return placeIn(region_.patches, transport_.solver.patchAt(address));
            };
            Translucence(transport_.geometry(), transport_.atlas, region_.set, patchAt).mixTexels(light);
        }
        for (std::size_t i = 0; i < light.size(); ++i) estimates[i].light = light[i];
        return estimates;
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
        RayFilter mayPass;
        if (layer_.doorway != nullptr)
            mayPass = [&](const Ray& ray, float slack) { return portals_.mayPass(ray, slack); };
        return lightByLamps(portals_.shadows(), layer_.source->lamps, region_.set, samples_, hash(seed_, 1), workers_,
                            mayPass);
    }

    // A doorway is small, so few rays pass it, and one that meets a hot spot would leave a speck.
    float rayLimit(std::span<const DoorRay> rays) const {
        if (!denoises() || rays.empty()) return std::numeric_limits<float>::infinity();
        float light = 0;
        for (const DoorRay& ray : rays) light += std::abs(brightness(ray.admitted)) * ray.weight;
        return kSpikeInDoorRays * light / static_cast<float>(rays.size());
    }

    // Returns the light that it held back, as a mean over the patch.
    glm::vec3 gatherThroughDoor(std::size_t index, std::span<Estimate> estimates) const {
        if (!std::ranges::binary_search(layer_.doorway->receivers(), region_.patches[index])) return glm::vec3(0);

        const Patch& patch = region_.set.patches[index];
        const std::vector<SurfacePoint> sites = sitesOf(transport_.geometry(), region_.set, patch);
        const float share = shareOf(region_.patches[index]);
        const int count = std::max(static_cast<int>(static_cast<float>(samples_) * share / 4), kFewestLayerSamples);
        const std::optional<SourceFinder> sources = portals_.sourcesFor(sites, count, hash(seed_, 2, index));

        // A buried texel's sites may lie on both sides of the leaf, and must count as they did with it shut.
        const auto isBuried = [](const Texel& texel) { return texel.burial != Burial::None; };
        const int sitesUsed = std::ranges::any_of(region_.set.texelsOf(patch), isBuried) ? kSitesPerTexel : kDoorSites;

        // So few rays bound the variance better by their squares than by a split. The denoiser tightens it.
        const std::span<Estimate> own = region_.set.partOf(estimates, index);
        float variance = 0;
        const auto add = [&](Index site, const glm::vec3& light, const glm::vec3& direction) {
            own[site % patch.count].light.add(light / static_cast<float>(sitesUsed), direction);
            variance += square(brightness(light) / static_cast<float>(sitesUsed)) / static_cast<float>(patch.count);
        };
        std::vector<DoorRay> rays;
        std::vector<Index> siteOfRay;
        for (Index i = 0; i < sitesUsed * patch.count; ++i) {
            const SurfacePoint& site = sites[i];
            const Index inLattice = i % patch.count * 7 % kPatchTexels + i / patch.count * kPatchTexels;
            const glm::vec2 shift =
                latticePoint(static_cast<int>(inLattice), sitesUsed * kPatchTexels, randomPair(hash(seed_, 3, index)));
            const auto addAimed = [&](const glm::vec3& light, const Ray& ray) {
                add(i, light * std::max(glm::dot(site.normal, ray.direction), 0.0f), ray.direction);
            };
            portals_.castRays(site, count, shift, sources, addAimed, rays);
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
        return heldBack / static_cast<float>(sitesUsed * patch.count);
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
            layer_.beams.edit(region_.patches[i]) = beamSum / static_cast<float>(patch.count);
            layer_.glow.edit(region_.patches[i]) = glowSum / static_cast<float>(patch.count);
        }
    }

    SparseTable<glm::vec3> reflectedByAddress(std::span<const glm::vec3> direct) const {
        const TexelSet& whole = transport_.set;
        SparseTable<glm::vec3> reflected(addressTables_);
        const auto fill = [&](Index patch, const glm::vec3& radiance) {
            for (const Texel& texel : whole.texelsOf(whole.patches[patch])) reflected.edit(texel.address) = radiance;
        };
        for (const Index patch : layer_.reach) fill(patch, layer_.reflected[patch]);
        for (std::size_t i = 0; i < layer_.onLeaf.size(); ++i)
            fill(layer_.doorway->leaf()[i], layer_.reflected[whole.patches.size() + i]);
        for (std::size_t i = 0; i < region_.patches.size(); ++i) {
            const Index patch = region_.patches[i];
            if (transport_.solver.translucence().sideOf(patch) != nullptr) continue;
            for (Index t = 0; t < whole.patches[patch].count; ++t) {
                const Index texel = whole.patches[patch].first + t;
                reflected.edit(whole.texels[texel].address) =
                    transport_.solver.texelAlbedo(texel) *
                    (direct[region_.set.patches[i].first + t] + layer_.bounced[patch]);
            }
        }
        return reflected;
    }

    std::vector<Estimate> gatherBounces(std::span<const glm::vec3> direct) const {
        const bool bounces = transport_.settings.bounces != 0;
        if (!bounces && !layer_.seesSources()) return std::vector<Estimate>(direct.size());
        std::vector<Forecast> forecasts;
        float meanShare = 0;
        for (const Index patch : region_.patches) {
            forecasts.push_back({layer_.brightnessAt(patch) + otherLight_[patch],
                                 transport_.solver.forecastAt(patch, layer_.reflected).rayVariance});
            if (layer_.seesSources()) forecasts.back().rayVariance += layer_.glowVariance[patch];
            meanShare += shareOf(patch) / static_cast<float>(region_.patches.size());
        }
        const Tracer open = layer_.doorway != nullptr ? transport_.tracer.with(layer_.doorway->stateAt(layer_.pose))
                                                      : transport_.tracer;
        const SparseTable<glm::vec3> reflected = bounces ? reflectedByAddress(direct) : SparseTable<glm::vec3>();
        const int samples =
            std::max(static_cast<int>(std::lround(static_cast<float>(samples_) * meanShare)), kFewestLayerSamples);
        FinalGather plan{samples, hash(seed_, 4), denoises(), reflected, forecasts};
        if (!layer_.seesSources()) plan.layerTracer = &open;
        return gatherAll(layer_.seesSources() ? *layer_.source->gatherer : transport_.gatherer, region_.set,
                         region_.neighbors, plan, workers_);
    }

    const Transport& transport_;
    Layer& layer_;
    const PatchRegion& region_;
    const OtherLight& otherLight_;
    SparseTable<glm::vec3>::Pool& addressTables_;
    Workers& workers_;
    PortalSampler portals_;
    int samples_;
    std::uint32_t seed_;
};

// The region was chosen by rough patches, and much of it turns out too faint to see.
Incoming unlessBelow(float least, const Incoming& light) {
    return least > 0 ? light * glm::smoothstep(least / 2, least, brightness(glm::abs(light.color))) : light;
}

// For each of a region's patches. One that holds the edge of a sunbeam is darker in part than its mean says.
std::vector<float> dimmestAround(const Transport& transport, const PatchRegion& region, const OtherLight& otherLight) {
    constexpr float kSteepestSlope = 0.5f;
    std::vector<float> dimmest;
    for (const Index patch : region.patches) {
        float least = otherLight[patch];
        for (const Index other : transport.neighbors[patch])
            least = std::min(least, otherLight[other] / kSteepestSlope);
        dimmest.push_back(least);
    }
    return dimmest;
}

void subtractTexels(const Prediction& prediction, std::span<const float> masking, StoredLight& light) {
    const PatchRegion& predicted = prediction.baseline->region;
    for (std::size_t i = 0; i < light.region.patches.size(); ++i) {
        std::span<const Incoming> known;
        if (const Index place = placeIn(predicted.patches, light.region.patches[i]); place != kNone)
            known = predicted.set.partOf(prediction.baseline->texels, place);
        const std::span<Incoming> own = light.region.set.partOf(light.texels, i);
        for (std::size_t t = 0; t < own.size(); ++t) {
            const float least = leastCorrection(masking[i], own[t].color);
            if (!known.empty()) own[t] += known[t] * -prediction.share;
            own[t] = unlessBelow(least, own[t]);
        }
    }
}

void keepLitProbes(const LitPoints& lit, float scale, LightLayer& kept) {
    for (std::size_t i = 0; i < lit.points.size(); ++i) {
        if (lit.light[i].brightness() == 0) continue;
        ProbeLight& stored = kept.probeLight.emplace_back(lit.light[i].allRound);
        for (glm::vec3& harmonic : stored.harmonics) harmonic *= scale;
        stored.beam *= scale;
        kept.probes.push_back(lit.points[i]);
    }
}

}  // namespace

LayerStore::LayerStore(const Transport& transport, const LayerSolver& solver, const PatchRooms& rooms,
                       std::span<const SeamPoint> seams, const ProbeBaker& probes, Workers& workers)
    : transport_(transport),
      solver_(solver),
      probes_(probes),
      workers_(workers),
      tiler_(transport, seams),
      addressTables_(transport.atlas.addressCount()) {
    if (const std::optional<PointGather>& gather = probes.gather()) probesByRoom_ = gather->pointsByRoom(rooms);
}

StoredLight LayerStore::store(Layer& layer, std::span<const float> fade, const OtherLight& otherLight, float faintest,
                              const Prediction& prediction, LightLayer& kept) {
    assert(fade.size() == layer.reach.size());
    std::vector<Index> patches;
    std::vector<float> shares;
    for (std::size_t i = 0; i < fade.size(); ++i) {
        // A translucent patch may show the light of its other side alone.
        const float share = transport_.solver.translucence().sideOf(layer.reach[i]) != nullptr ? 1 : fade[i];
        if (!(share > 0)) continue;
        patches.push_back(layer.reach[i]);
        shares.push_back(share);
    }
    StoredLight light{{regionOf(transport_.set, transport_.neighbors, std::move(patches))}};
    for (const Estimate& texel :
         TexelGather(transport_, layer, light.region, otherLight, addressTables_, workers_).run(solver_)) {
        light.texels.push_back(texel.light);
        light.variances.push_back(texel.variance);
    }
    const std::vector<float> masking = dimmestAround(transport_, light.region, otherLight);
    if (prediction.baseline != nullptr) subtractTexels(prediction, masking, light);
    for (std::size_t i = 0; i < light.region.patches.size(); ++i) {
        for (Incoming& texel : light.region.set.partOf(light.texels, i))
            texel = unlessBelow(kLeastShown * masking[i], texel) * shares[i];
    }
    kept.tiles = light.tiles = tiler_.tilesOf(
        light, {faintest / 4, layer.source->storedScale, &otherLight, prediction.baseline, prediction.share});
    light.probes = storeProbes(layer, faintest, prediction, kept);
    return light;
}

LitPoints LayerStore::storeProbes(const Layer& layer, float faintest, const Prediction& prediction,
                                  LightLayer& kept) const {
    const std::optional<PointGather>& gather = probes_.gather();
    if (!gather) return {};
    LitPoints lit = gather->lightOf(layer, probesByRoom_);
    for (std::size_t i = 0; i < lit.points.size(); ++i) {
        PointLight& probe = lit.light[i];
        const float fixed = gather->fixedLight()[lit.points[i]].brightness();
        float least = kLeastShown * fixed + faintest;
        if (prediction.baseline != nullptr) {
            least = leastCorrection(fixed, meanLight(probe.allRound)) + faintest;
            const LitPoints& known = prediction.baseline->probes;
            if (const Index place = placeIn(known.points, lit.points[i]); place != kNone)
                probe = probe.less(known.light[place], prediction.share);
        }
        if (probe.brightness() < least) probe.allRound = {};
    }
    if (const std::optional<PlaneLayout>& plane = probes_.planeLayout()) {
        const auto [image, corner] = plane->paint(lit);
        const std::size_t first = kept.tiles.size();
        cutIntoTiles(image, LayerTile::kLightPlane, 0, faintest, layer.source->storedScale, kept.tiles);
        for (LayerTile& tile : std::span(kept.tiles).subspan(first)) tile.place += corner / LayerTile::kSide;
    } else {
        keepLitProbes(lit, layer.source->storedScale, kept);
    }
    return lit;
}

}  // namespace sconce::baking
