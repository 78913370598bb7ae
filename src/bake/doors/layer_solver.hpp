#pragma once

#include "bake/doors/layer.hpp"

namespace sconce::baking {

/// The light that a layer gives one sensor.
struct SensorLight {
    glm::vec3 beams{0};  ///< The part of `all` that comes straight from its lamps.
    glm::vec3 all{0};
};

/// What a switch gives one patch straight, by a few rays.
struct DirectLight {
    Index patch = 0;
    glm::vec3 beams{0};
    glm::vec3 glow{0};
    float glowVariance = 0;
};

/// What a route's layer has with its leaves gone, which one with a leaf posed is mostly a share of.
struct Likeness {
    const PatchLight& glow;
    const OtherLight& otherLight;
};

/// Finds a layer's light on the patches, by the links that the lightmaps were bounced with.
class LayerSolver {
public:
    /// It must outlive its layers. `largestLeaf` is in patches.
    LayerSolver(const Transport& transport, const PatchRooms& rooms, std::size_t largestLeaf)
        : transport_(transport),
          rooms_(rooms),
          colors_(transport.set.patches.size() + largestLeaf),
          numbers_(transport.set.patches.size()) {}

    PatchLight blackTable() { return PatchLight(colors_); }
    SparseTable<float> zeroTable() { return SparseTable<float>(numbers_); }

    /// The layer with no light.
    Layer unlit(Layer layer);

    /// For those of the patches that the switch lights.
    std::vector<DirectLight> estimateDirect(const Source& source, std::span<const Index> patches) const;
    /// A switch's layer with every door shut, before it bounces.
    Layer rootLayer(const Source& source, std::span<const DirectLight> direct);

    /// What a door adds to `parent`, before it bounces. Its `beams` and `glow` are rough, from a few rays a patch.
    /// Given a likeness, it casts those only where that could be seen to be wrong.
    Layer doorLayer(const Layer& parent, const Doorway& doorway, Pose pose, const Likeness* likeness = nullptr);

    /// Adds rooms to the layer's reach.
    void extend(Layer& layer, std::span<const Index> rooms) const;

    /// Sets the bounces and `reflected` from `beams` and `glow`. Given the other light, it extends the layer into each
    /// room in which it could be seen beside that.
    void bounce(Layer& layer, const OtherLight* otherLight = nullptr) const;

    /// It reads only `reflected` of the layer and those before it. `tracer` must be the one that placed the sensors.
    std::vector<SensorLight> measure(const Layer& layer, const Tracer& tracer, std::span<const Sensor> sensors) const;

private:
    /// Returns whether it found any room to add.
    bool spread(Layer& layer, const OtherLight& otherLight) const;

    const Transport& transport_;
    const PatchRooms& rooms_;
    PatchLight::Pool colors_;
    SparseTable<float>::Pool numbers_;
};

}  // namespace sconce::baking
