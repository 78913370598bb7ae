#include "bake/layers/layers.hpp"

#include <algorithm>

#include "bake/layers/layer_texels.hpp"
#include "bake/layers/layer_tiles.hpp"

namespace sconce::baking {
namespace {

constexpr float kFaintestShare = 3e-4f;  // Of the mean brightness that a source gives the surfaces it reaches.
constexpr float kSwitchedShare = 0.1f;   // How far other switchable lights count as hiding a layer: they may be off.
constexpr float kAjar = 0.5f;

float meanOfLit(const Layer& layer) {
    double sum = 0;
    double count = 0;
    for (Index patch = 0; patch < layer.direct.size(); ++patch) {
        sum += layer.brightnessAt(patch);
        count += layer.brightnessAt(patch) > 0 ? 1 : 0;
    }
    return count > 0 ? static_cast<float>(sum / count) : 0;
}

class LayerBaker {
public:
    LayerBaker(const Transport& transport, std::span<const Incoming> base, std::span<const SeamPoint> seams,
               const ProbeBaker& probes, Job& job)
        : transport_(transport), seams_(seams), probes_(probes), job_(job), solver_(transport) {
        result_.usual = result_.ajar = {base.begin(), base.end()};
        fixed_ = {.lamps = fixedLamps_,
                  .bounced = std::vector<glm::vec3>(transport.set.patches.size()),
                  .reflected = transport.reflected};
        for (const Patch& patch : transport.set.patches) {
            glm::vec3& mean = fixed_.direct.emplace_back(0);
            for (const Incoming& texel : base.subspan(patch.first, patch.count))
                mean += texel.color / static_cast<float>(patch.count);
            alwaysLit_.push_back(brightness(mean));
        }
        fixed_.faintest = kFaintestShare * meanOfLit(fixed_);
    }

    BakedLayers run(std::span<const Switch> switches, std::span<const Doorway> doorways) {
        std::vector<Layer> switched;
        for (const Switch& source : switches) {
            job_.checkCancelled();
            Layer& layer = switched.emplace_back(Layer{.source = &source, .lamps = source.lamps});
            solver_.estimateDirect(layer);
            solver_.bounce(layer);
            layer.faintest = kFaintestShare * meanOfLit(layer);
            for (Index patch = 0; patch < alwaysLit_.size(); ++patch)
                alwaysLit_[patch] += kSwitchedShare * layer.brightnessAt(patch);
        }
        addDoorsTo(fixed_, doorways);
        for (Layer& layer : switched) {
            keep(layer, otherLightFor(layer));
            addDoorsTo(layer, doorways);
        }
        return std::move(result_);
    }

private:
    // The light that each patch has whenever the layer shows.
    std::vector<float> otherLightFor(const Layer& layer) const {
        std::vector<float> light = alwaysLit_;
        for (const Layer* other = layer.parent; other != nullptr && other != &fixed_; other = other->parent) {
            for (Index patch = 0; patch < light.size(); ++patch) light[patch] += other->brightnessAt(patch);
        }
        return light;
    }

    void addDoorsTo(const Layer& parent, std::span<const Doorway> doorways) {
        if (parent.faintest == 0 || parent.doors().size() == kMostDoorsPassed) return;
        for (const Doorway& doorway : doorways) {
            job_.checkCancelled();
            if (&doorway == parent.doorway) continue;
            Layer layer{.source = parent.source,
                        .lamps = parent.lamps,
                        .parent = &parent,
                        .doorway = &doorway,
                        .faintest = parent.faintest};
            solver_.estimateDirect(layer);
            const std::vector<float> otherLight = otherLightFor(layer);
            if (!mayShow(layer, otherLight)) continue;
            solver_.bounce(layer);
            if (keep(layer, otherLight)) addDoorsTo(layer, doorways);
        }
    }

    // Bounces spread a door's light more than they add to it, so its direct light says whether to solve it at all.
    static bool mayShow(const Layer& layer, std::span<const float> otherLight) {
        constexpr float kLeastMean = 0.25f;
        float sum = 0;
        for (const Index patch : layer.doorway->viewers())
            sum += brightness(glm::abs(layer.direct[patch])) / layer.leastShown(otherLight[patch]);
        return sum > kLeastMean * static_cast<float>(layer.doorway->viewers().size());
    }

    // From 0 where a patch would not show the layer to 1 where it would, so that its region has no visible edge.
    std::vector<float> fadeOf(const Layer& layer, std::span<const float> otherLight) const {
        std::vector<glm::vec3> ratios(otherLight.size());
        for (Index patch = 0; patch < ratios.size(); ++patch)
            ratios[patch].x = layer.brightnessAt(patch) / layer.leastShown(otherLight[patch]);
        ratios = smoothed(transport_.set, transport_.neighbors, smoothed(transport_.set, transport_.neighbors, ratios));
        std::vector<float> fade(ratios.size());
        std::ranges::transform(ratios, fade.begin(),
                               [](const glm::vec3& ratio) { return glm::smoothstep(0.5f, 1.5f, ratio.x); });
        return fade;
    }

    // Returns whether the layer shows anywhere.
    bool keep(Layer& layer, std::span<const float> otherLight) {
        if (layer.faintest == 0) return false;
        const std::vector<float> fade = fadeOf(layer, otherLight);
        std::vector<Index> patches;
        for (Index patch = 0; patch < fade.size(); ++patch) {
            if (fade[patch] > 0) patches.push_back(patch);
        }
        if (patches.empty()) return false;

        const PatchRegion region = regionOf(transport_.set, transport_.neighbors, std::move(patches));
        std::vector<Incoming> light = lightLayerTexels(transport_, solver_, layer, region, otherLight, job_);
        for (std::size_t i = 0; i < region.patches.size(); ++i) {
            const Patch& patch = region.set.patches[i];
            const std::span<Incoming> own = std::span(light).subspan(patch.first, patch.count);
            for (Incoming& texel : own) texel = texel * fade[region.patches[i]];
            addToTotals(layer, transport_.set.patches[region.patches[i]], own);
        }

        LightLayer& kept = result_.layers.emplace_back();
        kept.light = layer.source != nullptr ? layer.source->light : -1;
        for (const int door : layer.doors()) kept.doors.push_back({door});
        kept.tiles = tilesOfRegion(transport_.atlas, transport_.set, seams_, region, light, layer.faintest / 4,
                                   layer.storedScale());
        probes_.addLayer(layer, kept);
        return true;
    }

    void addToTotals(const Layer& layer, const Patch& patch, std::span<const Incoming> light) {
        glm::vec3 tint(1);
        if (layer.source != nullptr) {
            const Light& lamp = transport_.geometry().scene->lights[layer.source->light];
            tint = lamp.color * (lamp.intensity * layer.storedScale());
        }
        for (Index t = 0; t < patch.count; ++t) {
            const Incoming tinted{light[t].color * tint, light[t].flow * brightness(tint)};
            if (layer.doorway == nullptr) result_.usual[patch.first + t] += tinted;
            if (brightness(tinted.color) > 0)
                result_.ajar[patch.first + t] += tinted * (layer.doorway == nullptr ? 1 : kAjar);
        }
    }

    const Transport& transport_;
    std::span<const SeamPoint> seams_;
    const ProbeBaker& probes_;
    Job& job_;
    LayerSolver solver_;
    std::vector<Lamp> fixedLamps_ = fixedLamps(transport_.geometry());
    Layer fixed_;
    std::vector<float> alwaysLit_;
    BakedLayers result_;
};

}  // namespace

BakedLayers bakeLayers(const Transport& transport, std::span<const Incoming> base, std::span<const SeamPoint> seams,
                       const ProbeBaker& probes, Job& job) {
    const std::vector<Switch> switches = findSwitches(transport.geometry());
    const std::vector<Doorway> doorways = findDoorways(transport, job);
    if (switches.empty() && doorways.empty()) return {};
    return LayerBaker(transport, base, seams, probes, job).run(switches, doorways);
}

}  // namespace sconce::baking
