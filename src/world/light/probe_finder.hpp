#pragma once

#include <unordered_map>

#include "world/light/sightlines.hpp"

namespace sconce::world {

/// One probe's part in the light at a point.
struct ProbeShare {
    std::uint32_t probe = 0;
    float weight = 0;
};

/// Chooses the probes for a point: the corners of its cell that it can see, on the finest level that has them.
class ProbeFinder {
public:
    ProbeFinder(const ProbeGrid& grid, const Sightlines& sightlines);

    /// Weights that sum to 1, or none if the point sees no probe. They hold until the next call.
    /// `shutDoor` is as for `Sightlines::clearness`.
    std::span<const ProbeShare> find(const glm::vec3& point, int shutDoor = -1);

private:
    const std::uint32_t* probeAt(const glm::ivec3& corner, int level) const;
    float addCell(const glm::vec3& point, int level, int shutDoor, float weight);
    float addSeen(const glm::vec3& point, std::uint32_t probe, int shutDoor, float weight);

    const ProbeGrid& grid_;
    const Sightlines& sightlines_;
    std::unordered_map<std::uint64_t, std::uint32_t> probes_;
    int lastLevel_ = 0;
    Bounds bounds_;
    std::vector<ProbeShare> shares_;
};

}  // namespace sconce::world
