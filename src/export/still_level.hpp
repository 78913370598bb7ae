#pragma once

#include "sconce/world.hpp"

namespace sconce::exporting {

/// One moment of a level, in which all that shows is a static instance with a lightmap.
struct StillLevel {
    Scene scene;
    std::vector<HdrImage> pages;  ///< Irradiance / pi, ambient included. `Instance::lightmap` is an index into these.
};

/// The terrain becomes a mesh. What moves is posed, and gets the probes' light on a page of its own.
StillLevel stillOf(const World& world);

}  // namespace sconce::exporting
