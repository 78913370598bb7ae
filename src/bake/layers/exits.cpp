#include "bake/layers/exits.hpp"

#include <algorithm>

#include "bake/layers/significance.hpp"

namespace sconce::baking {
namespace {

constexpr float kDoorwayShare = 0.25f;  // Of the light on a shut leaf, what opening it gives the floor just beyond.
constexpr float kBeamShare = 0.25f;     // Light that is this much a lamp's beam is too sharp for a relay.

// Whether this much light would be seen on what faces one side of a door.
bool wouldShow(float brightness, std::span<const Sensor> side, std::span<const float> otherLight, float floor) {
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
    if (layer.doorway == nullptr) return true;
    return &doorway != layer.doorway &&
           std::ranges::any_of(doorway.viewers(), [&](Index patch) { return layer.lightAt(patch) != glm::vec3(0); });
}

bool hasPassed(const Layer* layer, const Doorway& doorway) {
    return layer != nullptr && (layer->doorway == &doorway || hasPassed(layer->parent, doorway));
}

}  // namespace

Exits ExitFinder::claimExits(const Layer& layer, std::span<const float> otherLight) {
    Exits exits;
    for (int door = 0; door < std::ssize(doorways_); ++door) {
        const Doorway& doorway = doorways_[door];
        if (!mayReach(layer, doorway)) continue;
        bool hasLayer = false;
        std::vector<std::pair<int, float>> fed;
        for (const int relay : {2 * door, 2 * door + 1}) {
            const Sensed light = lightOnSide(layer, relay);
            const float level = brightness(glm::abs(light.all));
            // The frame and the threshold that a leaf uncovers get all of a source's light from its door's layer.
            const float change = layer.doorway == nullptr ? level : kDoorwayShare * level;
            // On the light's own side, the leaf stops reflecting it and may cast a shadow.
            const auto showsOn = [&](int side) {
                return wouldShow(change, doorway.sideSensors(side), otherLight, layer.source->floor);
            };
            if (!showsOn(0) && !showsOn(1)) continue;
            hasLayer = hasLayer || deservesLayer(layer, relay, light);
            fed.emplace_back(relay, level);
        }
        if (hasLayer) {
            exits.doorways.push_back(&doorway);
            continue;
        }
        for (const auto& [relay, level] : fed) {
            exits.relays.push_back(relay);
            relays_.feed(relay, layer, level);
        }
    }
    return exits;
}

bool ExitFinder::deservesLayer(const Layer& layer, int relay, const Sensed& light) {
    if (layer.doorway == nullptr) return true;
    if (layer.source->relay >= 0 || hasPassed(&layer, doorways_[relay / 2])) return false;
    const float level = brightness(glm::abs(light.all));
    return brightness(light.beams) > kBeamShare * level || relays_.grantLayer(relay, level);
}

std::vector<LayerFeed> ExitFinder::feedsOf(const Layer& layer, const Exits& exits) const {
    std::vector<LayerFeed> feeds;
    for (const int relay : exits.relays)
        feeds.push_back({relay, lightOnSide(layer, relay).all * layer.source->storedScale});
    return feeds;
}

float ExitFinder::brightestSide(const Layer& layer) const {
    float most = 0;
    for (int relay = 0; relay < 2 * std::ssize(doorways_); ++relay)
        most = std::max(most, brightness(lightOnSide(layer, relay).all));
    return most;
}

Sensed ExitFinder::lightOnSide(const Layer& layer, int relay) const {
    const std::vector<Sensed> each =
        solver_.sense(layer, transport_.tracer, doorways_[relay / 2].sideSensors(relay % 2));
    Sensed mean;
    for (const Sensed& sensed : each) {
        mean.beams += sensed.beams / static_cast<float>(each.size());
        mean.all += sensed.all / static_cast<float>(each.size());
    }
    return mean;
}

}  // namespace sconce::baking
