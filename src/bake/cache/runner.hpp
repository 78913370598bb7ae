#pragma once

#include "bake/cache/cache.hpp"

namespace sconce::baking {

/// What a list of stages runs with. No stage sees it.
struct Runner {
    explicit Runner(const BakeOptions& options)
        : progress(options, rays),
          workers(options.team, [this](float share) { progress.advance(share); }),
          cache(options.store, options.team, options.quality != Quality::Final, progress),
          onPreview(options.onPreview) {
        workers.keepCheckpointsIn(cache);
    }

    RayCounter rays;
    Progress progress;
    Workers workers;
    Cache cache;
    WarningSink warn = [this](const std::string& message) { progress.warn(message); };
    std::function<void(Scene)> onPreview;
};
SCONCE_NOT_IN_KEYS(Runner);

}  // namespace sconce::baking
