#pragma once

#include "render/common/context.hpp"
#include "render/post/exposure_limit.hpp"

namespace sconce::render {

/// Chooses the exposure, and how far to compress the highlights, from a tiny picture of the view.
class ExposureMeter {
public:
    explicit ExposureMeter(const world::State& world) : world_(world), limit_(world) {}

    /// Whether it is time for another reading.
    bool isDue() const;
    /// For a reading, draw the view into this in `Mode::Meter`, and then call `read`. `probes` may be null.
    void bindTarget();
    void read(const Viewpoint& viewpoint, const world::ProbeField* probes);

    /// With `settle`, the answer is for the last reading alone. Otherwise it drifts there as the world's time passes.
    Display adapt(bool settle);

private:
    struct Setting {
        float stops = 0;
        float compression = 0;
    };

    const world::State& world_;
    ExposureLimit limit_;
    std::optional<gpu::Target> target_;
    ByteImage picture_;
    double measuredAt_ = 0;
    std::optional<double> adaptedAt_;
    Setting wanted_;
    Setting setting_;
};

}  // namespace sconce::render
