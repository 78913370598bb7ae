#pragma once

#include "bake/texels/texels.hpp"

namespace sconce::baking {

/// In texels. Next to nothing shows of a surface that has another this close above it.
inline constexpr float kCoverHeight = 0.25f;

/// Whether a few rays find nothing on or near a 4x4 block, whose texels are listed from its middle outwards.
bool isInTheOpen(const Tracer& tracer, const Atlas& atlas, std::span<const Texel> block);

/// Keeps the darkness inside and under things from being filtered out onto the surface around them.
/// A site inside a solid moves to the nearest open spot of its surface, and one closely covered is dropped.
void unbury(const Tracer& tracer, const Atlas& atlas, std::span<Texel> texels);

}  // namespace sconce::baking
