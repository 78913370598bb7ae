#include "world/light/layer_weights.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sconce::world {
namespace {

constexpr int kMostRelaysInTurn = 32;  // A doorway passes about a tenth of a room's light, so nothing is left by then.

float weightOf(const DoorCurve& curve, const State& world) {
    if (!world.hasLeaf(curve.actor)) return curve.weights.back();
    const float steps = world.openness(curve.actor) * DoorCurve::kSteps;
    const int step = std::min(static_cast<int>(steps), DoorCurve::kSteps - 1);
    return glm::mix(step > 0 ? curve.weights[step - 1] : 0, curve.weights[step], steps - static_cast<float>(step));
}

glm::vec3 gainOf(const LightLayer& layer, const State& world) {
    glm::vec3 gain(1);
    if (layer.light >= 0) {
        const Light& light = world.scene.lights[layer.light];
        gain = light.color * (light.intensity * light.level);
    }
    for (const DoorCurve& door : layer.doors) gain *= weightOf(door, world);
    return gain;
}

// To a 256th, so that a door does not have tiles summed again for its faint effect on far rooms.
glm::vec3 rounded(glm::vec3 light) {
    constexpr int kBits = 8;
    for (int i = 0; i < 3; ++i) {
        int exponent = 0;
        const float steps = std::round(std::ldexp(std::frexp(light[i], &exponent), kBits));
        light[i] = std::isfinite(steps) ? std::ldexp(steps, exponent - kBits) : 0;
    }
    return light;
}

}  // namespace

LayerWeights::LayerWeights(const State& world)
    : world_(world), gains_(world.baked().layers.size(), glm::vec3(0)), weights_(gains_) {}

std::vector<std::size_t> LayerWeights::update() {
    bool anyChanged = false;
    for (std::size_t i = 0; i < gains_.size(); ++i) {
        const glm::vec3 gain = gainOf(world_.baked().layers[i], world_);
        anyChanged = std::exchange(gains_[i], gain) != gain || anyChanged;
    }
    if (!anyChanged) return {};

    const std::vector<glm::vec3> before = std::exchange(weights_, relayedWeights());
    std::vector<std::size_t> changed;
    for (std::size_t i = 0; i < before.size(); ++i) {
        if (weights_[i] != before[i]) changed.push_back(i);
    }
    return changed;
}

// Relays feed each other, so each round takes the light through one more door.
std::vector<glm::vec3> LayerWeights::relayedWeights() const {
    const std::vector<LightLayer>& layers = world_.baked().layers;
    std::vector<glm::vec3> weights(layers.size());
    std::vector<glm::vec3> relays(layers.size(), glm::vec3(0));
    for (int round = 0; round < kMostRelaysInTurn; ++round) {
        std::vector<glm::vec3> fed(layers.size(), glm::vec3(0));
        for (std::size_t i = 0; i < layers.size(); ++i) {
            weights[i] = layers[i].relay < 0 ? gains_[i] : gains_[i] * rounded(relays[layers[i].relay]);
            for (const LayerFeed& feed : layers[i].feeds) fed[feed.relay] += weights[i] * feed.light;
        }
        if (fed == relays) break;
        relays = std::move(fed);
    }
    return weights;
}

}  // namespace sconce::world
