#pragma once

#include <unordered_map>

#include "world/light/probe_visibility.hpp"

namespace sconce::world {

/// One probe's part in the light at a point.
struct ProbeWeight {
    std::uint32_t probe = 0;
    float weight = 0;
};

/// Chooses the probes for a point: the corners of its cell that it can see, in the finest tier of the grid
/// that has them.
class ProbeFinder {
public:
    /// The world must have a probe grid.
    explicit ProbeFinder(const State& world);

    /// Weights that sum to 1, or none if the point sees no probe. They hold until the next call.
    /// `shutDoor` is as for `ProbeVisibility::between`.
    std::span<const ProbeWeight> find(const glm::vec3& point, int shutDoor = -1);

    ProbeVisibility visibility;

private:
    const std::uint32_t* probeAt(const glm::ivec3& corner, int tier) const;
    float addCell(const glm::vec3& point, int tier, int shutDoor, float weight);
    float addSeen(const glm::vec3& point, std::uint32_t probe, int shutDoor, float weight);

    const ProbeGrid& grid_;
    std::unordered_map<std::uint64_t, std::uint32_t> probes_;
    int lastTier_ = 0;
    Bounds bounds_;
    std::vector<ProbeWeight> weights_;
};

}  // namespace sconce::world
