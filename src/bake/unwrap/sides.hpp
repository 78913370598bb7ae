#pragma once

#include "bake/geometry/atlas.hpp"

namespace sconce::baking {

/// Makes every seen side a front: a chart seen from behind alone is turned over, and one seen from both sides
/// gets a second chart of twin faces.
void turnSeenBacks(Geometry& geometry, std::vector<Chart>& charts);

}  // namespace sconce::baking
