#pragma once

#include <vector>

#include "world/state.hpp"

namespace sconce::world {

/// What each of the scene's light layers is multiplied by, as its lights and doors change.
class LayerWeights {
public:
    explicit LayerWeights(const State& world);

    /// Catches up with the world, and lists the layers whose weights have changed, in order. They all start at 0.
    std::vector<std::size_t> update();

    const glm::vec3& operator[](std::size_t layer) const { return weights_[layer]; }

private:
    std::vector<glm::vec3> relayedWeights() const;

    const State& world_;
    std::vector<glm::vec3> gains_;  ///< Each layer's own factors: all but its relay's light.
    std::vector<glm::vec3> weights_;
};

}  // namespace sconce::world
