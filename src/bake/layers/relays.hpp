#pragma once

#include "bake/doors/layer_solver.hpp"

namespace sconce::baking {

/// Where a layer's light goes on to: the doors that get a layer of their own for it, and the relays that it feeds.
struct Exits {
    std::vector<const Doorway*> doorways;
    std::vector<int> relays;
};

/// Light can take more ways through a level's doors than there could be layers for. So each side of each door has a
/// relay: a layer for the usual glow from that side, which is as bright at run time as all that falls on the leaf there
/// and has no layer of its own to carry it on. A relay's number is twice its door's place in the list, plus the side.
class Relays {
public:
    Relays(const Transport& transport, LayerSolver& solver, std::span<const Doorway> doorways)
        : transport_(transport), solver_(solver), doorways_(doorways), relays_(2 * doorways.size()) {}

    /// `otherLight` is what each patch has whenever the layer shows, its own light included.
    Exits claimExits(const Layer& layer, const OtherLight& otherLight);

    std::vector<LayerFeed> feedsOf(const Layer& layer, const Exits& exits) const;

    /// The most that the layer gives a side of any door.
    float brightestSide(const Layer& layer) const;

    /// The brightest that has not been taken yet, with the most light that it can be fed.
    std::optional<std::pair<int, float>> takeNext();

    /// What each patch reflects when the relay is fed that much, by all of its layers together.
    PatchLight glowOf(int relay) const;

private:
    struct Relay {
        int layers = 0;
        float brightestLayer = 0;
        float mostFed = 0;
        std::vector<float> light;  ///< What its feeds give each of the doorway's receivers.
        bool taken = false;
    };

    SensorLight lightOnSide(const Layer& layer, int relay) const;
    bool deservesLayer(const Layer& layer, int relay, const SensorLight& light);
    void feed(int relay, const Layer& layer, float brightness);

    const Transport& transport_;
    LayerSolver& solver_;
    std::span<const Doorway> doorways_;
    std::vector<Relay> relays_;
};

/// Numbers the relays that have layers from 0, and drops the feeds of the rest.
void renumberRelays(std::vector<LightLayer>& layers);

}  // namespace sconce::baking
