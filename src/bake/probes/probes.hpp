#pragma once

#include "bake/probes/plane_layout.hpp"

namespace sconce::baking {

/// Bakes the light for things that move, as the scene's `ProbeSettings` ask.
class ProbeBaker {
public:
    ProbeBaker(const Transport& transport, Job& job);

    // In world space, with every door shut and every switchable light off.
    const std::optional<ProbeGrid>& grid() const { return grid_; }
    const std::optional<LightPlane>& plane() const { return plane_; }

    /// Adds a layer's part of that light to `kept`, where it shows.
    void addLayer(const Layer& layer, LightLayer& kept) const;

private:
    std::optional<PlaneLayout> layout_;
    std::optional<PointGather> gather_;
    std::optional<ProbeGrid> grid_;
    std::optional<LightPlane> plane_;
};

}  // namespace sconce::baking
