#pragma once

#include "bake/layers/layer_solver.hpp"
#include "bake/layers/relays.hpp"

namespace sconce::baking {

/// Where a layer's light goes on to: the doors that get a layer of their own for it, and the relays that it feeds.
struct Exits {
    std::vector<const Doorway*> doorways;
    std::vector<int> relays;
};

/// Measures the light on each side of the shut doors, to say which of them matter to a layer.
class ExitFinder {
public:
    ExitFinder(const Transport& transport, const LayerSolver& solver, std::span<const Doorway> doorways, Relays& relays)
        : transport_(transport), solver_(solver), doorways_(doorways), relays_(relays) {}

    /// `otherLight` is what each patch has whenever the layer shows, its own light included.
    Exits claimExits(const Layer& layer, std::span<const float> otherLight);

    std::vector<LayerFeed> feedsOf(const Layer& layer, const Exits& exits) const;

    /// The most that the layer gives a side of any door.
    float brightestSide(const Layer& layer) const;

private:
    Sensed lightOnSide(const Layer& layer, int relay) const;
    bool deservesLayer(const Layer& layer, int relay, const Sensed& light);

    const Transport& transport_;
    const LayerSolver& solver_;
    std::span<const Doorway> doorways_;
    Relays& relays_;
};

}  // namespace sconce::baking
