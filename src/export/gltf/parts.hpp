#pragma once

#include "formats/gltf/glb_writer.hpp"
#include "world/state.hpp"

// What an export adds to a level's portable model. docs/interchange.md describes each.

namespace sconce::exporting {

/// The keys of SCONCE_baked_light that a bake has not written, but for those of the functions below.
void addLayersAndRooms(GlbBuilder& glb, const world::State& world, Json& light);

/// `probes`, and each of the `layers`' own.
void addProbes(GlbBuilder& glb, const world::State& world, Json& light);

/// A sun's `shadow`.
Json addSunShadow(GlbBuilder& glb, const world::State& world, const glm::vec3& direction);

/// Nothing if the level has no grid of probes, or its camera sees no light.
std::optional<float> meteredExposure(const world::State& world);

/// As KHR_lights_punctual. Returns its `lamp`.
Json addDynamicLight(GlbBuilder& glb, const Light& own);

/// MOZ_lightmap, with the level as it starts. Large pages are given at a smaller mip, unless `fullSize`.
/// Returns an exposure that shows the pages' typical light as white.
float addHubsLightmaps(GlbBuilder& glb, const world::State& world, bool fullSize);

/// Gives each copy of a repeated mesh a mesh of its own, whose `TEXCOORD_1` is the page's. Nothing may be compressed.
void separateRepeats(GlbBuilder& glb);

}  // namespace sconce::exporting
