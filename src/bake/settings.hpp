#pragma once

#include "sconce/bake.hpp"

namespace sconce::baking {

struct QualityPreset {
    int samples;
    float texelsPerMetre;  ///< Aimed for, on one page of a quarter of the largest side or more.
    int largestPage;
};

QualityPreset presetFor(Quality quality);

inline int samplesFor(const BakeOptions& options) {
    return options.samples.value_or(presetFor(options.quality).samples);
}

/// Throws `Error` for an option out of its range.
void checkOptions(const BakeOptions& options);

}  // namespace sconce::baking
