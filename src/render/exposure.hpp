#pragma once

#include "gpu/target.hpp"
#include "render/frame.hpp"

namespace sconce::render {

/// Chooses the exposure from a tiny picture of the view, as a camera's meter does.
class ExposureMeter {
public:
    explicit ExposureMeter(const Scene& scene);

    /// With `settle`, the exposure is that of this view alone. Otherwise it drifts there as `time` passes.
    float exposureFor(const Viewpoint& viewpoint, Passes& passes, const Lighting& lighting, double time, bool settle);

private:
    float measureStops(const Viewpoint& viewpoint, Passes& passes, const Lighting& lighting);

    float mostStops_;
    std::optional<gpu::Target> target_;
    ByteImage picture_;
    double measuredAt_ = 0;
    double adaptedAt_ = 0;
    float wantedStops_ = 0;
    float stops_ = 0;
};

}  // namespace sconce::render
