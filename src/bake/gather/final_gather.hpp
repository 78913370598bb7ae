#pragma once

#include "bake/gather/bounces.hpp"

namespace sconce::baking {

struct FinalGather {
    int samples = 0;  ///< For each texel, on average: they go where the forecast noise is.
    std::uint32_t seed = 0;
    /// Spreads the light of rare, very bright rays over the surface around, where a denoiser would leave a blotch.
    bool spreadsSpikes = false;
    std::span<const glm::vec3> reflected;
    std::span<const Forecast> forecasts;
    const Tracer* layerTracer = nullptr;             ///< As in `Gatherer::Request`.
    std::span<const std::vector<Glimpse>> glimpses;  ///< For each patch. Empty if no rays are to be guided.
};

/// Gathers the light of every texel.
std::vector<Estimate> gatherAll(const Gatherer& gatherer, const TexelSet& set, std::span<const Neighbors> neighbors,
                                const FinalGather& plan, Workers& workers);

/// Adds the light that each patch held back from its brightest rays, spread over the surface around it.
void spreadSpikes(const TexelSet& set, std::span<const Neighbors> neighbors, std::vector<glm::vec3> heldBack,
                  std::span<Estimate> estimates);

/// The root mean square of each texel's standard error, relative to its light or to a tenth of the mean.
float relativeNoise(std::span<const Incoming> lampLight, std::span<const Estimate> estimates);

/// The lamps' direct light is added only after denoising, so that their shadows stay sharp.
std::vector<Incoming> withDirectLight(std::span<const Estimate> estimates, std::vector<Incoming> light);

/// With every door shut and every switchable light off.
struct GatheredLight {
    std::vector<Incoming> texels;
    float noise = 0;
};
SCONCE_FIELDS(GatheredLight, texels, noise);

}  // namespace sconce::baking
