#pragma once

#include "bake/probes/plane_layout.hpp"

namespace sconce::baking {

/// Bakes the light for things that move, as the scene's `ProbeSettings` ask.
class ProbeBaker {
public:
    ProbeBaker(const Transport& transport, Quality quality, Workers& workers);

    // In world space, with every door shut and every switchable light off.
    const std::optional<ProbeGrid>& grid() const { return grid_; }
    const std::optional<LightPlane>& plane() const { return plane_; }
    const std::optional<PlaneLayout>& planeLayout() const { return layout_; }

    /// It has an entry for each probe, or each open texel of the plane.
    std::span<const PointLight> fixedLight() const { return gather_ ? gather_->fixedLight() : std::span<PointLight>(); }

    /// None if the level has neither.
    const std::optional<PointGather>& gather() const { return gather_; }

private:
    std::optional<PlaneLayout> layout_;
    std::optional<PointGather> gather_;
    std::optional<ProbeGrid> grid_;
    std::optional<LightPlane> plane_;
};

}  // namespace sconce::baking
