#pragma once

#include "sconce/scene.hpp"

namespace sconce {

/// Whether an instance is plainly meant as a mirror: a flat sheet of smooth metal that is no floor, and is not tiny.
bool isWallMirror(const Instance& instance, const Scene& scene);

}  // namespace sconce
