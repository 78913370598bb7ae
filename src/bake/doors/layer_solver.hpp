#pragma once

#include "bake/doors/layer.hpp"

namespace sconce::baking {

/// The light that a layer gives one sensor.
struct SensorLight {
    glm::vec3 beams{0};  ///< The part of `all` that comes straight from its lamps.
    glm::vec3 all{0};
};

/// Finds a layer's light on the patches, by the links that the lightmaps were bounced with.
class LayerSolver {
public:
    LayerSolver(const Transport& transport, const PatchRooms& rooms) : transport_(transport), rooms_(rooms) {}

    /// Sets `beams` and `glow` roughly, with a few rays for each patch, and finds the layer's reach.
    void estimateDirect(Layer& layer) const;

    /// Sets the bounces and `reflected` from those.
    void bounce(Layer& layer) const;

    /// It reads only `reflected` of the layer and those before it. `tracer` must be the one that placed the sensors.
    std::vector<SensorLight> measure(const Layer& layer, const Tracer& tracer, std::span<const Sensor> sensors) const;

private:
    const Transport& transport_;
    const PatchRooms& rooms_;
};

}  // namespace sconce::baking
