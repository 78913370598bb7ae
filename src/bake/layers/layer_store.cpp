#include "bake/layers/layer_store.hpp"

#include <algorithm>

#include "bake/layers/layer_texels.hpp"
#include "bake/layers/layer_tiles.hpp"
#include "bake/layers/significance.hpp"

namespace sconce::baking {
namespace {

// What is left is dropped where it is too small to see, which is much of a region that was chosen by rough patches.
void subtractTexels(const Prediction& prediction, std::span<const float> otherLight, StoredLight& light) {
    const PatchRegion& predicted = prediction.gone->region;
    for (std::size_t i = 0; i < light.region.patches.size(); ++i) {
        const Index patch = light.region.patches[i];
        const auto found = std::ranges::lower_bound(predicted.patches, patch);
        std::span<const Incoming> known;
        if (found != predicted.patches.end() && *found == patch)
            known = predicted.set.partOf(prediction.gone->texels, found - predicted.patches.begin());
        const std::span<Incoming> own = light.region.set.partOf(light.texels, i);
        for (std::size_t t = 0; t < own.size(); ++t) {
            const float least = leastCorrection(otherLight[patch], own[t].color);
            if (!known.empty()) own[t] += known[t] * -prediction.share;
            if (least > 0) own[t] = own[t] * glm::smoothstep(least / 2, least, brightness(glm::abs(own[t].color)));
        }
    }
}

}  // namespace

StoredLight LayerStore::store(Layer& layer, std::span<const float> fade, std::span<const float> otherLight,
                              float faintest, const Prediction& prediction, LightLayer& kept) const {
    std::vector<Index> patches;
    std::ranges::copy_if(layer.reach, std::back_inserter(patches), [&](Index patch) { return fade[patch] > 0; });
    StoredLight light{regionOf(transport_.set, transport_.neighbors, std::move(patches))};
    light.texels = lightLayerTexels(transport_, solver_, layer, light.region, otherLight, job_);
    if (prediction.gone != nullptr) subtractTexels(prediction, otherLight, light);
    for (std::size_t i = 0; i < light.region.patches.size(); ++i) {
        for (Incoming& texel : light.region.set.partOf(light.texels, i)) texel = texel * fade[light.region.patches[i]];
    }
    kept.tiles = tilesOfRegion(transport_.atlas, transport_.set, seams_, light.region, light.texels, faintest / 4,
                               layer.source->storedScale);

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
