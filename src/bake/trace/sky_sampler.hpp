#pragma once

#include "bake/trace/emitters.hpp"
#include "scene/sky.hpp"

namespace sconce::baking {

/// Aims rays at the parts of a sky image that are brighter than its mean; cosine rays find the rest well enough.
/// Karlík et al., "MIS Compensation", 2019.
class SkySampler {
public:
    explicit SkySampler(const Sky& sky);

    /// A fairly even sky has nothing to aim at.
    bool empty() const { return !(rows_.total() > 0); }

    glm::vec3 radiance(const glm::vec3& direction) const { return skyRadiance(sky_, direction); }
    LightSample sample(const glm::vec3& from, const glm::vec2& u) const;
    float density(const glm::vec3& direction) const;

private:
    const Sky& sky_;
    Distribution rows_;
    std::vector<Distribution> cellsOfRow_;
};

}  // namespace sconce::baking
