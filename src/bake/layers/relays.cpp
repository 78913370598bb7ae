#include "bake/layers/relays.hpp"

#include <algorithm>
#include <cassert>
#include <map>

#include "bake/doors/significance.hpp"

namespace sconce::baking {
namespace {

constexpr float kDoorwayShare = 0.25f;  // Of the light on a shut leaf, what opening it gives the floor just beyond.
constexpr float kBeamShare = 0.25f;     // Light that is this much a lamp's beam is too sharp for a relay.

// Whether this much light would be seen on what faces one side of a door.
bool wouldShow(float brightness, std::span<const Sensor> side, const OtherLight& otherLight, float floor) {
    float ratio = 0;
    for (const Sensor& sensor : side) {
        sensor.links.forEach([&](Index patch, const glm::vec3& /*tint*/) {
            ratio += sensor.links.weight * brightness / (kLeastShown * otherLight[patch] + floor);
        });
    }
    return ratio > static_cast<float>(side.size());
}

// A source may be in the void outside a level, where it lights no patch at all while the doors are shut.
bool mayReach(const Layer& layer, const Doorway& doorway) {
    if (layer.doorway == nullptr)
        return overlap(layer.source->lit, doorway.sweep()) || layer.lightsAny(doorway.rooms());
    return &doorway != layer.doorway && layer.lightsAny(doorway.rooms()) &&
           std::ranges::any_of(doorway.receivers(), [&](Index patch) { return layer.lightAt(patch) != glm::vec3(0); });
}

bool hasPassed(const Layer* layer, const Doorway& doorway) {
    return layer != nullptr && (layer->doorway == &doorway || hasPassed(layer->parent, doorway));
}

}  // namespace

Exits Relays::claimExits(const Layer& layer, const OtherLight& otherLight) {
    Exits exits;
    for (int door = 0; door < std::ssize(doorways_); ++door) {
        const Doorway& doorway = doorways_[door];
        if (!mayReach(layer, doorway)) continue;
        bool hasLayer = false;
        std::vector<std::pair<int, float>> fed;
        for (const int relay : {2 * door, 2 * door + 1}) {
            const SensorLight light = lightOnSide(layer, relay);
            const float amount = brightness(glm::abs(light.all));
            // The frame and the threshold that a leaf uncovers get all of a source's light from its door's layer.
            const float change = layer.doorway == nullptr ? amount : kDoorwayShare * amount;
            // On the light's own side, the leaf stops reflecting it and may cast a shadow.
            const auto showsOn = [&](int side) {
                return wouldShow(change, doorway.sideSensors(side), otherLight, layer.source->floor);
            };
            if (!showsOn(0) && !showsOn(1)) continue;
            hasLayer = hasLayer || deservesLayer(layer, relay, light);
            fed.emplace_back(relay, amount);
        }
        if (hasLayer) {
            exits.doorways.push_back(&doorway);
            continue;
        }
        for (const auto& [relay, amount] : fed) {
            exits.relays.push_back(relay);
            feed(relay, layer, amount);
        }
    }
    return exits;
}

bool Relays::deservesLayer(const Layer& layer, int relay, const SensorLight& light) {
    if (layer.doorway == nullptr) return true;
    if (layer.source->relay >= 0 || hasPassed(&layer, doorways_[relay / 2])) return false;
    const float amount = brightness(glm::abs(light.all));
    if (brightness(light.beams) > kBeamShare * amount) return true;
    // The first few to come get one, and any that outshines them. So a small level needs no relay, and a large one
    // only so many layers for each door.
    constexpr int kMostLayers = 3;
    constexpr float kOutshines = 4;
    Relay& side = relays_[relay];
    if (side.layers >= kMostLayers && amount < kOutshines * side.brightestLayer) return false;
    ++side.layers;
    side.brightestLayer = std::max(side.brightestLayer, amount);
    return true;
}

std::vector<LayerFeed> Relays::feedsOf(const Layer& layer, const Exits& exits) const {
    std::vector<LayerFeed> feeds;
    for (const int relay : exits.relays)
        feeds.push_back({relay, lightOnSide(layer, relay).all * layer.source->storedScale});
    return feeds;
}

float Relays::brightestSide(const Layer& layer) const {
    float most = 0;
    for (int relay = 0; relay < 2 * std::ssize(doorways_); ++relay) {
        if (mayReach(layer, doorways_[relay / 2])) most = std::max(most, brightness(lightOnSide(layer, relay).all));
    }
    return most;
}

SensorLight Relays::lightOnSide(const Layer& layer, int relay) const {
    const std::vector<SensorLight> each =
        solver_.measure(layer, transport_.tracer, doorways_[relay / 2].sideSensors(relay % 2));
    SensorLight mean;
    for (const SensorLight& measured : each) {
        mean.beams += measured.beams / static_cast<float>(each.size());
        mean.all += measured.all / static_cast<float>(each.size());
    }
    return mean;
}

void Relays::feed(int relay, const Layer& layer, float brightness) {
    Relay& side = relays_[relay];
    const std::span<const Index> receivers = doorways_[relay / 2].receivers();
    side.mostFed += brightness;
    side.light.resize(receivers.size());
    for (std::size_t i = 0; i < receivers.size(); ++i) side.light[i] += layer.brightnessAt(receivers[i]);
}

std::optional<std::pair<int, float>> Relays::takeNext() {
    const auto waiting = [](const Relay& relay) { return relay.taken ? 0 : relay.mostFed; };
    const auto next = std::ranges::max_element(relays_, {}, waiting);
    if (next == relays_.end() || waiting(*next) == 0) return std::nullopt;
    next->taken = true;
    return std::pair(static_cast<int>(next - relays_.begin()), next->mostFed);
}

PatchLight Relays::glowOf(int relay) const {
    assert(relays_[relay].mostFed > 0);
    const Doorway& doorway = doorways_[relay / 2];
    const int side = relay % 2;
    const float brightness = relays_[relay].mostFed;
    const auto isBeside = [&](Index patch) {
        return doorway.sideOf(transport_.set.patches[patch].center.position) == side;
    };
    PatchLight reflected = solver_.blackTable();
    if (transport_.settings.bounces == 0) return reflected;
    for (std::size_t i = 0; i < doorway.receivers().size(); ++i) {
        const Index patch = doorway.receivers()[i];
        if (isBeside(patch)) reflected.edit(patch) = transport_.solver.patchAlbedo(patch) * relays_[relay].light[i];
    }
    glm::vec3 onLeaf(0);
    for (const Sensor& sensor : doorway.sideSensors(side))
        onLeaf += sensor.links.gather(reflected) / static_cast<float>(doorway.sideSensors(side).size());
    const glm::vec3 scale = glm::mix(glm::vec3(0), brightness / onLeaf, glm::greaterThan(onLeaf, glm::vec3(0)));
    for (const Index patch : doorway.receivers()) reflected.edit(patch) *= scale;
    for (const Index patch : doorway.leaf()) {
        if (isBeside(patch)) reflected.edit(patch) = transport_.solver.patchAlbedo(patch) * brightness;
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
