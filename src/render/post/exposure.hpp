#pragma once

#include "gpu/target.hpp"
#include "render/frame.hpp"
#include "render/post/darkness.hpp"

namespace sconce::render {

/// Chooses the exposure, and how far to compress the highlights, from a tiny picture of the view.
class ExposureMeter {
public:
    explicit ExposureMeter(const world::State& world) : world_(world), darkness_(world) {}

    /// With `settle`, the answer is for this view alone. Otherwise it drifts there as the world's time passes.
    Display displayFor(const Viewpoint& viewpoint, Passes& passes, const Lighting& lighting, bool settle);

private:
    struct Setting {
        float stops = 0;
        float compression = 0;
    };

    Setting measure(const Viewpoint& viewpoint, Passes& passes, const Lighting& lighting);

    const world::State& world_;
    Darkness darkness_;
    std::optional<gpu::Target> target_;
    ByteImage picture_;
    double measuredAt_ = 0;
    double adaptedAt_ = 0;
    Setting wanted_;
    Setting setting_;
};

}  // namespace sconce::render
