#pragma once

#include "world/light/layer_weights.hpp"

namespace sconce::world {

/// The light of each probe, or each texel of the light plane, with its layers added.
class LiveProbes {
public:
    explicit LiveProbes(const State& world);

    /// Catches up with the world. Returns whether any light has changed.
    bool update();

    /// Summed when it is asked for, since few probes are near anything that moves.
    const ProbeLight& probe(std::uint32_t index);
    const HdrImage& plane() const { return plane_; }

    // The mean light with every switchable light on and every door shut.
    const glm::vec3& usualAt(std::uint32_t probe) const { return usualMeans_[probe]; }
    const HdrImage& usualPlane() const { return usualPlane_; }

private:
    struct Term {
        std::size_t layer;
        const ProbeLight* light;
    };

    const BakedLight& baked_;
    LayerWeights weights_;
    std::vector<std::vector<Term>> terms_;
    std::vector<std::optional<ProbeLight>> sums_;
    std::vector<glm::vec3> usualMeans_;
    HdrImage plane_;
    HdrImage usualPlane_;
};

}  // namespace sconce::world
