#pragma once

#include <numeric>

#include "bake/geometry/keys.hpp"
#include "bake/relight/sketch.hpp"

namespace sconce::baking {

/// What an edit has done to each cell of a sketch.
struct Changes {
    std::vector<float> stale;     ///< 1 where its texels must be lit again, and otherwise 0.
    std::vector<glm::vec3> gain;  ///< What the others gather beyond what they did.

    float staleShare() const { return std::reduce(stale.begin(), stale.end()) / static_cast<float>(stale.size()); }
};

/// Nothing if an emitter has changed, whose light is too sharp for the sketch and reaches too far.
std::optional<Changes> findChanges(const Tracer& tracer, const SkySampler& sky, const Sketch& sketch,
                                   const SketchedLight& sketchBefore, std::span<const ObjectPrint> objects,
                                   std::span<const ObjectPrint> objectsBefore);

}  // namespace sconce::baking
