#pragma once

#include <optional>

#include "bake/texels/texels.hpp"

namespace sconce::baking {

/// How far a point lies below the traced terrain. Negative above it, and nothing where there is none.
std::optional<float> depthInGround(const Tracer& tracer, const glm::vec3& point);

/// Moves the sites that are sunk in the terrain up their surface, to just above the ground. Returns whether any was.
/// Down there they would see the sky from beneath, and they do show: the ground is not drawn exactly where it is
/// traced.
bool raiseAboveGround(const Tracer& tracer, const Atlas& atlas, std::span<Texel> texels);

}  // namespace sconce::baking
