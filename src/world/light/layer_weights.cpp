#include "world/light/layer_weights.hpp"

namespace sconce::world {

LayerWeights::LayerWeights(const World& world)
    : world_(world), weights_(world.scene().lightLayers.size(), glm::vec3(0)) {}

const std::vector<std::size_t>& LayerWeights::update() {
    const Scene& scene = world_.scene();
    changed_.clear();
    for (std::size_t i = 0; i < weights_.size(); ++i) {
        const LightLayer& layer = scene.lightLayers[i];
        glm::vec3 weight(1);
        if (layer.light >= 0) {
            const Light& light = scene.lights[layer.light];
            weight = light.color * (light.intensity * light.level);
        }
        for (const int door : layer.doors) weight *= world_.openness(door);
        if (weight != weights_[i]) changed_.push_back(i);
        weights_[i] = weight;
    }
    return changed_;
}

}  // namespace sconce::world
