#pragma once

#include "bake/geometry/atlas.hpp"
#include "bake/run/workers.hpp"

namespace sconce::baking {

/// Divides the faces into charts and sets their UVs, in metres. It leaves out the terrain, the repeats and the
/// faces that keep their UVs. `texelSize` need only be roughly right.
std::vector<Chart> makeCharts(Geometry& geometry, float texelSize, Workers& workers, const WarningSink& warn);

/// Turns and moves the chart's UVs into the smallest box at the origin, longer side along U, and measures the chart.
void squareUp(Geometry& geometry, Chart& chart);

}  // namespace sconce::baking
