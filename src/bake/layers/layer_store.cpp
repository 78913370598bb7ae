#include "bake/layers/layer_store.hpp"

#include <algorithm>

#include "bake/layers/layer_texels.hpp"
#include "bake/layers/significance.hpp"

namespace sconce::baking {
namespace {

// The region was chosen by rough patches, and much of it turns out too faint to see.
Incoming unlessBelow(float least, const Incoming& light) {
    return least > 0 ? light * glm::smoothstep(least / 2, least, brightness(glm::abs(light.color))) : light;
}

// For each of a region's patches. One that holds the edge of a sunbeam is darker in part than its mean says.
std::vector<float> dimmestAround(const Transport& transport, const PatchRegion& region,
                                 std::span<const float> otherLight) {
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

void subtractTexels(const Prediction& prediction, std::span<const float> hiding, StoredLight& light) {
    const PatchRegion& predicted = prediction.gone->region;
    for (std::size_t i = 0; i < light.region.patches.size(); ++i) {
        const Index patch = light.region.patches[i];
        const auto found = std::ranges::lower_bound(predicted.patches, patch);
        std::span<const Incoming> known;
        if (found != predicted.patches.end() && *found == patch)
            known = predicted.set.partOf(prediction.gone->texels, found - predicted.patches.begin());
        const std::span<Incoming> own = light.region.set.partOf(light.texels, i);
        for (std::size_t t = 0; t < own.size(); ++t) {
            const float least = leastCorrection(hiding[i], own[t].color);
            if (!known.empty()) own[t] += known[t] * -prediction.share;
            own[t] = unlessBelow(least, own[t]);
        }
    }
}

}  // namespace

StoredLight LayerStore::store(Layer& layer, std::span<const float> fade, std::span<const float> otherLight,
                              float faintest, const Prediction& prediction, LightLayer& kept) const {
    std::vector<Index> patches;
    std::ranges::copy_if(layer.reach, std::back_inserter(patches), [&](Index patch) { return fade[patch] > 0; });
    StoredLight light{{regionOf(transport_.set, transport_.neighbors, std::move(patches))}};
    light.texels = lightLayerTexels(transport_, solver_, layer, light.region, otherLight, workers_);
    const std::vector<float> hiding = dimmestAround(transport_, light.region, otherLight);
    if (prediction.gone != nullptr) subtractTexels(prediction, hiding, light);
    for (std::size_t i = 0; i < light.region.patches.size(); ++i) {
        const Index patch = light.region.patches[i];
        for (Incoming& texel : light.region.set.partOf(light.texels, i))
            texel = unlessBelow(kLeastShown * hiding[i], texel) * fade[patch];
    }
    kept.tiles = light.tiles =
        tilesOf(transport_, seams_, light,
                {faintest / 4, layer.source->storedScale,
                 layer.doorway != nullptr ? otherLight : std::span<const float>(), prediction.gone, prediction.share});

    light.probes = probes_.lightOf(layer);
    const std::span<const PointLight> fixed = probes_.fixedLight();
    for (std::size_t i = 0; i < light.probes.size(); ++i) {
        PointLight& probe = light.probes[i];
        float least = kLeastShown * fixed[i].brightness() + faintest;
        if (prediction.gone != nullptr) {
            least = leastCorrection(fixed[i].brightness(), meanLight(probe.allRound)) + faintest;
            if (!prediction.gone->probes.empty()) probe = probe.less(prediction.gone->probes[i], prediction.share);
        }
        if (probe.brightness() < least) probe.allRound = {};
    }
    probes_.keep(light.probes, faintest, layer.source->storedScale, kept);
    return light;
}

}  // namespace sconce::baking
