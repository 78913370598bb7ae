#pragma once

#include "bake/trace/tracer.hpp"

namespace sconce::baking {

/// For each chart, the share by which its light would be wrong on texels of this size, as a few rays suggest.
/// `seen` is as `Visibility::seen`. It takes no seed, so that the layout does not depend on one.
std::vector<float> surveyCharts(const Tracer& tracer, std::span<const Chart> charts, std::span<const std::uint8_t> seen,
                                std::vector<Light> lights, float texelSize);

}  // namespace sconce::baking
