#pragma once

#include "bake/gather/bounces.hpp"

namespace sconce::baking {

/// How light travels in a level whose doors are shut. The lightmaps find it out, and the probes and layers use it too.
struct Transport {
    Tracer& tracer;
    const Atlas& atlas;
    const TexelSet& set;
    std::span<const Neighbors> neighbors;
    const BakeOptions& options;
    Gatherer gatherer{tracer, atlas};

    std::optional<BounceSolver> solver;
    std::vector<glm::vec3> reflected;  ///< By each patch, of the light that cannot be switched.

    const Geometry& geometry() const { return tracer.geometry(); }
    /// To the patch whose light leaves from a hit, if any.
    Link linkTo(const Hit& hit) const { return {solver->patchAt(gatherer.addressOf(hit)), hit.tint}; }
};

}  // namespace sconce::baking
