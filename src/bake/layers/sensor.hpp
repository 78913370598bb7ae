#pragma once

#include "bake/gather/transport.hpp"

namespace sconce::baking {

/// A place where light is measured though no patch lies there, as on a leaf that has moved.
struct Sensor {
    SurfacePoint point;
    Links links;
};

std::vector<Sensor> placeSensors(const Transport& transport, const Tracer& tracer, std::span<const SurfacePoint> points,
                                 std::uint32_t seed);

}  // namespace sconce::baking
