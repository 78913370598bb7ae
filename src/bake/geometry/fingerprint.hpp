#pragma once

#include <span>

#include "bake/geometry/atlas.hpp"

namespace sconce::baking {

/// Tells a chart from one bake to the next, whatever has been added to the level or taken out.
using Fingerprint = std::uint64_t;

/// Of its corners and their UVs.
Fingerprint fingerprintOf(const Geometry& geometry, const Chart& chart);

/// Of every chart, its page included. No two are the same.
std::vector<Fingerprint> fingerprintsOf(const Geometry& geometry, std::span<const Chart> charts);

}  // namespace sconce::baking
