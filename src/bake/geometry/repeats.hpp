#pragma once

#include "bake/geometry/geometry.hpp"

namespace sconce::baking {

/// Groups the static instances that are worth sharing one unwrapped mesh. Only their `instance` is set.
std::vector<Repeat> findRepeats(const Scene& scene);

}  // namespace sconce::baking
