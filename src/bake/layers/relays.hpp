#pragma once

#include "bake/layers/layer.hpp"

namespace sconce::baking {

/// Light can take more ways through a level's doors than there could be layers for. So each side of each door has a
/// relay: a layer for the usual glow from that side, which is as bright at run time as all that falls on the leaf there
/// and has no layer of its own to carry it on. A relay's number is twice its door's place in the list, plus the side.
class Relays {
public:
    explicit Relays(std::span<const Doorway> doorways) : doorways_(doorways), relays_(2 * doorways.size()) {}

    /// Whether this much light on one side of a door gets a layer of its own. The first few to come do, and any that
    /// outshines them, so that a small level needs no relay and a large one only so many layers for each door.
    bool grantLayer(int relay, float brightness);

    /// The layer gives the leaf this `brightness`.
    void feed(int relay, const Layer& layer, float brightness);

    /// The brightest that has not been taken yet, with the most light that it can be fed.
    std::optional<std::pair<int, float>> takeNext();

    /// What each patch reflects when the relay is fed that much, by all of its layers together.
    std::vector<glm::vec3> glowOf(int relay, const Transport& transport) const;

private:
    struct Relay {
        int layers = 0;
        float brightestLayer = 0;
        float mostFed = 0;
        std::vector<float> light;  ///< What its feeds give each of the doorway's viewers.
        bool taken = false;
    };

    std::span<const Doorway> doorways_;
    std::vector<Relay> relays_;
};

/// Numbers the relays that have layers from 0, and drops the feeds of the rest.
void renumberRelays(std::vector<LightLayer>& layers);

}  // namespace sconce::baking
