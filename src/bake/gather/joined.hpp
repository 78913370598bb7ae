#pragma once

#include "bake/trace/tracer.hpp"

namespace sconce::baking {

/// Whether light can run just above the surface from one point to the other, with no wall between.
bool areJoined(const Tracer& tracer, const SurfacePoint& a, const SurfacePoint& b, float texelSize);

}  // namespace sconce::baking
