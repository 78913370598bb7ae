#pragma once

#include "bake/geometry/fingerprint.hpp"
#include "bake/run/archive.hpp"

namespace sconce::baking {

/// Each uncut chart's `Chart::detail`.
struct Details {
    std::vector<Fingerprint> charts;  ///< In rising order.
    std::vector<float> values;
};
SCONCE_FIELDS(Details, charts, values);

/// Sets the detail of each chart, shared meshes' included, from its error in a survey. Those that an `earlier` bake
/// had keep theirs, unless the level would be clearly better off with new ones. Then `earlier` is emptied.
Details chooseDetails(const Geometry& geometry, std::span<const float> errors, float texelSize, Details& earlier,
                      Atlas& atlas);

}  // namespace sconce::baking
