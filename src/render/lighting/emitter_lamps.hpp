#pragma once

#include <vector>

#include "sconce/scene.hpp"

namespace sconce::render {

/// Only a bake turns a glowing surface into light, so a scene with no other would be black until then.
/// For such a scene, this gives each plain emitter a lamp of the same power. For any other it is empty.
std::vector<Light> lampsForEmitters(const Scene& scene);

}  // namespace sconce::render
