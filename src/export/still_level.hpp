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

// Two of its steps.

/// Gives every texture an image, and lays each material's maps out as glTF has them.
void makeMapsPlain(Scene& scene);

/// Splits the faces of a mesh that has a terrain's planar lightmap UVs along its cuts, and moves each piece's UVs to
/// where its light is stored.
void followLightmapCuts(Mesh& mesh, const LightmapCuts& cuts, int pageSide);

}  // namespace sconce::exporting
