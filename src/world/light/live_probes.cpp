#include "world/light/live_probes.hpp"

#include <cassert>

#include "scene/layer_image.hpp"
#include "scene/probe_light.hpp"

namespace sconce::world {
namespace {

glm::vec3 usualWeight(const State& world, const LightLayer& layer) {
    if (!layer.doors.empty() || layer.light < 0) return glm::vec3(0);
    const Light& light = world.firstLights[layer.light];
    return light.color * light.intensity;
}

void addToPlane(const LightLayer& layer, const glm::vec3& weight, HdrImage& plane) {
    for (const LayerTile& tile : layer.tiles) {
        if (tile.page == LayerTile::kLightPlane) addTile(tile, weight, plane);
    }
}

}  // namespace

LiveProbes::LiveProbes(const State& world) : baked_(world.baked()), weights_(world) {
    if (baked_.lightPlane) plane_ = usualPlane_ = baked_.lightPlane->light;
    if (baked_.probeGrid) {
        for (const Probe& probe : baked_.probeGrid->probes) usualMeans_.push_back(meanLight(probe.light));
    }
    terms_.resize(usualMeans_.size());
    sums_.resize(usualMeans_.size());
    for (std::size_t index = 0; index < baked_.layers.size(); ++index) {
        const LightLayer& layer = baked_.layers[index];
        addToPlane(layer, usualWeight(world, layer), usualPlane_);
        for (std::size_t i = 0; i < layer.probes.size(); ++i) {
            terms_[layer.probes[i]].push_back({index, &layer.probeLight[i]});
            usualMeans_[layer.probes[i]] += usualWeight(world, layer) * meanLight(layer.probeLight[i]);
        }
    }
}

bool LiveProbes::update() {
    const std::vector<std::size_t> changed = weights_.update();
    for (const std::size_t layer : changed) {
        for (const std::uint32_t probe : baked_.layers[layer].probes) sums_[probe].reset();
    }
    if (baked_.lightPlane && !changed.empty()) {
        plane_ = baked_.lightPlane->light;
        for (std::size_t i = 0; i < baked_.layers.size(); ++i) addToPlane(baked_.layers[i], weights_[i], plane_);
    }
    return !changed.empty();
}

const ProbeLight& LiveProbes::probe(std::uint32_t index) {
    assert(index < terms_.size());
    const ProbeLight& fixed = baked_.probeGrid->probes[index].light;
    if (terms_[index].empty()) return fixed;
    if (!sums_[index]) {
        ProbeSum sum;
        sum.add(fixed, glm::vec3(1));
        for (const Term& term : terms_[index]) sum.add(*term.light, weights_[term.layer]);
        sums_[index] = sum.total();
    }
    return *sums_[index];
}

}  // namespace sconce::world
