#pragma once

#include "bake/trace/tracer.hpp"

namespace sconce::baking {

inline constexpr float kGrazing =
    0.25f;  ///< The cosine below which a face's own flatness starts to show in its shadow.

/// Near the terminator a shadow ray starts from the curved surface that the normals imply, so that no facets show.
inline glm::vec3 shadowOrigin(const Tracer& tracer, const FacePoint& point, const SurfacePoint& site,
                              const glm::vec3& direction) {
    const float amount = std::min(1 - glm::dot(direction, site.faceNormal) / kGrazing, 1.0f);
    if (amount <= 0) return site.position;
    const glm::vec3 raised = site.position + bulgeAt(tracer.geometry(), point) * amount;
    return raised == site.position || tracer.occluded(segment(site.position, raised)) ? site.position : raised;
}

}  // namespace sconce::baking
