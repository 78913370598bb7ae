#pragma once

#include "sconce/image.hpp"

namespace sconce::test {

struct Difference {
    double error = 0;  ///< Mean and relative. Below a tenth of the reference's mean, it counts as absolute.
    double light = 0;  ///< The ratio of the two pictures' total light.
};

/// Compares two lighting pictures in blocks of 4x4 pixels, which quiets a reference's noise and hides sub-pixel edges.
Difference compare(const HdrImage& picture, const HdrImage& reference);

}  // namespace sconce::test
