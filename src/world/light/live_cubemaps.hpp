#pragma once

#include "core/cube.hpp"
#include "world/light/layer_weights.hpp"
#include "world/light/probe_field.hpp"

namespace sconce::world {

/// The scene's cubemaps with their layers added, as its lights and doors stand.
class LiveCubemaps {
public:
    explicit LiveCubemaps(const State& world);

    /// Catches up with the world, and lists the cubemaps that have changed. `probes` may be null.
    std::vector<std::size_t> update(const ProbeField* probes);

    /// From the sharpest. Throws `Error` unless the faces are Rgb9E5 or Rgba16F.
    std::vector<Cube> mipsOf(std::size_t index) const;

private:
    struct Live {
        std::vector<glm::vec3> weights;  ///< Of its layers.
        std::optional<Cube> tint;        ///< Multiplies one that has no layers.
    };

    bool updateWeights(const std::vector<CubemapLayer>& layers, Live& state) const;

    const State& world_;
    LayerWeights weights_;
    std::vector<Live> states_;
    std::optional<std::uint64_t> probeRevision_;
};

}  // namespace sconce::world
