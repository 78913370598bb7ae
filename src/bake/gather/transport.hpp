#pragma once

#include "bake/gather/bounces.hpp"

namespace sconce::baking {

/// How light travels in a level whose doors are shut. The lightmaps find it out, and the later stages use it too.
struct Transport {
    /// What the lightmaps were baked with, for other light to match.
    struct Settings {
        int samples = 0;
        std::uint32_t seed = 0;
        std::optional<int> bounces;
        bool denoised = false;
    };

    const Tracer& tracer;
    const Atlas& atlas;
    const TexelSet& set;
    const std::vector<Neighbors>& neighbors;
    const Gatherer& gatherer;
    const BounceSolver& solver;
    Settings settings;
    /// What each address reflects. Empty, unless the patches are too coarse to say.
    std::span<const glm::vec3> radiance;

    const Geometry& geometry() const { return tracer.geometry(); }
    /// To the patch whose light leaves from a hit, if any.
    Link linkTo(const Hit& hit) const { return {solver.patchAt(gatherer.addressOf(hit)), hit.tint}; }
};

}  // namespace sconce::baking
