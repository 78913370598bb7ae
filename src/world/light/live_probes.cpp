#include "world/light/live_probes.hpp"

#include "scene/probe_light.hpp"
#include "sconce/baked_light.hpp"

namespace sconce::world {
namespace {

glm::vec3 usualWeight(const State& world, const LightLayer& layer) {
    if (!layer.doors.empty() || layer.light < 0) return glm::vec3(0);
    const Light& light = world.firstLights[layer.light];
    return light.color * light.intensity;
}

void addToPlane(const LightLayer& layer, const glm::vec3& weight, HdrImage& plane) {
    for (const LayerTile& tile : layer.tiles) {
        if (tile.page != LayerTile::kLightPlane) continue;
        for (int i = 0; i < static_cast<int>(tile.codes.size()); ++i) {
            const glm::ivec2 texel =
                tile.place * LayerTile::kSide + glm::ivec2(i % LayerTile::kSide, i / LayerTile::kSide);
            if (plane.contains(texel.x, texel.y)) plane.at(texel.x, texel.y) += glm::vec4(weight * valueOf(tile, i), 0);
        }
    }
}

}  // namespace

LiveProbes::LiveProbes(const State& world) : scene_(world.scene), weights_(world) {
    if (bakedLightOf(scene_).lightPlane) plane_ = usualPlane_ = bakedLightOf(scene_).lightPlane->light;
    if (bakedLightOf(scene_).probeGrid) {
        for (const Probe& probe : bakedLightOf(scene_).probeGrid->probes) usualMeans_.push_back(meanLight(probe.light));
    }
    terms_.resize(usualMeans_.size());
    sums_.resize(usualMeans_.size());
    summed_.resize(usualMeans_.size());
    for (std::size_t index = 0; index < bakedLightOf(scene_).layers.size(); ++index) {
        const LightLayer& layer = bakedLightOf(scene_).layers[index];
        addToPlane(layer, usualWeight(world, layer), usualPlane_);
        for (std::size_t i = 0; i < layer.probes.size(); ++i) {
            terms_[layer.probes[i]].push_back({index, &layer.probeLight[i]});
            usualMeans_[layer.probes[i]] += usualWeight(world, layer) * meanLight(layer.probeLight[i]);
        }
    }
}

bool LiveProbes::update() {
    const std::vector<std::size_t>& changed = weights_.update();
    for (const std::size_t layer : changed) {
        for (const std::uint32_t probe : bakedLightOf(scene_).layers[layer].probes) summed_[probe] = false;
    }
    if (bakedLightOf(scene_).lightPlane && !changed.empty()) {
        plane_ = bakedLightOf(scene_).lightPlane->light;
        for (std::size_t i = 0; i < bakedLightOf(scene_).layers.size(); ++i)
            addToPlane(bakedLightOf(scene_).layers[i], weights_[i], plane_);
    }
    return !changed.empty();
}

const ProbeLight& LiveProbes::probe(std::uint32_t index) {
    const ProbeLight& fixed = bakedLightOf(scene_).probeGrid->probes[index].light;
    if (terms_[index].empty()) return fixed;
    if (!summed_[index]) {
        ProbeSum sum;
        sum.add(fixed, glm::vec3(1));
        for (const Term& term : terms_[index]) sum.add(*term.light, weights_[term.layer]);
        sums_[index] = sum.total();
        summed_[index] = true;
    }
    return sums_[index];
}

}  // namespace sconce::world
