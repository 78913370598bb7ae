#pragma once

#include <cmath>

#include "sconce/baked_light.hpp"

namespace sconce {

inline float cellSizeOf(const ProbeGrid& grid, int tier) {
    return std::ldexp(grid.spacing, tier);
}

inline glm::vec3 positionOf(const ProbeGrid& grid, const Probe& probe) {
    return grid.origin + glm::vec3(probe.corner) * cellSizeOf(grid, probe.level) + probe.offset;
}

inline std::array<float, 9> harmonicBasis(const glm::vec3& n) {
    return {1, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.z * n.x, n.x * n.x - n.z * n.z, 3 * n.y * n.y - 1};
}

/// The light on a surface with this unit normal.
glm::vec3 lightOn(const ProbeLight& probe, const glm::vec3& normal);

/// Its mean over all normals.
glm::vec3 meanLight(const ProbeLight& probe);

/// Adds up the light at one point. All of it goes into the harmonics; as far as the lamps agree on a direction,
/// their part is then taken out again and kept as a beam, which does not ring.
class ProbeSum {
public:
    /// `light` is what a surface that faces along the unit `direction` gets from there.
    void addGlow(const glm::vec3& light, const glm::vec3& direction);
    /// The same, from a small source at the end of `toLamp`.
    void addLamp(const glm::vec3& light, const glm::vec3& toLamp);
    /// Adds a probe's light as it is at `offset` from that probe: its lamp is nearer or further there.
    void add(const ProbeLight& probe, const glm::vec3& weight, const glm::vec3& offset = glm::vec3(0));

    ProbeLight total() const;

private:
    std::array<glm::vec3, 9> harmonics_{};
    glm::vec3 lamps_{0};
    // Each lamp counts by its brightness in these.
    glm::vec3 directions_{0};
    float nearness_ = 0;
};

}  // namespace sconce
