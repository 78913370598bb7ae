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
    const Tracer* layerTracer = nullptr;  ///< As in `Gatherer::Request`.
};

/// Gathers the light of every texel.
std::vector<Estimate> gatherAll(const Gatherer& gatherer, const TexelSet& set, std::span<const Neighbors> neighbors,
                                const FinalGather& plan, Job& job);

/// Adds the light that each patch held back from its brightest rays, spread over the surface around it.
void spreadSpikes(const TexelSet& set, std::span<const Neighbors> neighbors, std::vector<glm::vec3> heldBack,
                  std::span<Estimate> estimates);

}  // namespace sconce::baking
