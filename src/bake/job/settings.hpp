#pragma once

#include "sconce/bake.hpp"

namespace sconce::baking {

struct QualityPreset {
    int samples;
    float texelsPerMetre;  ///< Aimed for, on one page of a quarter of the largest side or more.
    int largestPage;
};

QualityPreset presetFor(Quality quality);

/// The preset's samples suit its largest page. A smaller atlas gets up to eight times as many, and a larger one half.
int samplesFor(const BakeOptions& options, std::size_t atlasTexels);

/// Throws `Error` for an option out of its range.
void checkOptions(const BakeOptions& options);

}  // namespace sconce::baking
