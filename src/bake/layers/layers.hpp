#pragma once

#include "bake/pages/seams.hpp"
#include "bake/probes/probes.hpp"

namespace sconce::baking {

struct BakedLayers {
    std::vector<LightLayer> layers;
    /// The light of each texel with every switchable light on and every door shut. Empty if there are no layers.
    std::vector<Incoming> usual;
    /// The same with the doors ajar, which says where light comes from in the rooms that only they light.
    std::vector<Incoming> ajar;
    std::vector<float> variances;  ///< What the switches add to that of each texel of `usual`, before it is denoised.
};

/// Whether it has any door or switch.
bool hasLayers(const Scene& scene);

/// Bakes what each switchable light adds to `base`, and what doors add to each of those, however they stand.
BakedLayers bakeLayers(const Transport& transport, std::span<const Incoming> base, std::span<const SeamPoint> seams,
                       const ProbeBaker& probes, Workers& workers);

/// As `relativeNoise`, with every switch on. `baseNoise` is that of the light that the layers were added to.
float noiseWithSwitchesOn(const BakedLayers& layers, std::span<const Incoming> base, float baseNoise);

}  // namespace sconce::baking
