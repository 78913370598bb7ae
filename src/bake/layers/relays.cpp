#include "bake/layers/relays.hpp"

#include <algorithm>
#include <map>

namespace sconce::baking {

bool Relays::grantLayer(int relay, float brightness) {
    constexpr int kMostLayers = 3;
    constexpr float kOutshines = 4;
    Relay& side = relays_[relay];
    if (side.layers >= kMostLayers && brightness < kOutshines * side.brightestLayer) return false;
    ++side.layers;
    side.brightestLayer = std::max(side.brightestLayer, brightness);
    return true;
}

void Relays::feed(int relay, const Layer& layer, float brightness) {
    Relay& side = relays_[relay];
    const std::span<const Index> viewers = doorways_[relay / 2].viewers();
    side.mostFed += brightness;
    side.light.resize(viewers.size());
    for (std::size_t i = 0; i < viewers.size(); ++i) side.light[i] += layer.brightnessAt(viewers[i]);
}

std::optional<std::pair<int, float>> Relays::takeNext() {
    const auto waiting = [](const Relay& relay) { return relay.taken ? 0 : relay.mostFed; };
    const auto next = std::ranges::max_element(relays_, {}, waiting);
    if (next == relays_.end() || waiting(*next) == 0) return std::nullopt;
    next->taken = true;
    return std::pair(static_cast<int>(next - relays_.begin()), next->mostFed);
}

std::vector<glm::vec3> Relays::glowOf(int relay, const Transport& transport) const {
    const Doorway& doorway = doorways_[relay / 2];
    const int side = relay % 2;
    const float brightness = relays_[relay].mostFed;
    const auto isBeside = [&](Index patch) {
        return doorway.sideOf(transport.set.patches[patch].center.position) == side;
    };
    std::vector<glm::vec3> reflected(transport.set.patches.size());
    if (transport.settings.bounces == 0) return reflected;
    for (std::size_t i = 0; i < doorway.viewers().size(); ++i) {
        const Index patch = doorway.viewers()[i];
        if (isBeside(patch)) reflected[patch] = transport.solver.patchAlbedo(patch) * relays_[relay].light[i];
    }
    glm::vec3 onLeaf(0);
    for (const Sensor& sensor : doorway.sideSensors(side))
        onLeaf += sensor.links.gather(reflected) / static_cast<float>(doorway.sideSensors(side).size());
    const glm::vec3 scale = glm::mix(glm::vec3(0), brightness / onLeaf, glm::greaterThan(onLeaf, glm::vec3(0)));
    for (glm::vec3& radiance : reflected) radiance *= scale;
    for (const Index patch : doorway.leaf()) {
        if (isBeside(patch)) reflected[patch] = transport.solver.patchAlbedo(patch) * brightness;
    }
    return reflected;
}

void renumberRelays(std::vector<LightLayer>& layers) {
    std::map<int, int> numbers;
    for (LightLayer& layer : layers) {
        if (layer.relay >= 0) layer.relay = numbers.try_emplace(layer.relay, numbers.size()).first->second;
    }
    for (LightLayer& layer : layers) {
        std::erase_if(layer.feeds, [&](const LayerFeed& feed) { return !numbers.contains(feed.relay); });
        for (LayerFeed& feed : layer.feeds) feed.relay = numbers[feed.relay];
    }
}

}  // namespace sconce::baking
