#pragma once

#include "formats/common/json_writer.hpp"
#include "sconce/scene.hpp"

// Each writes what its counterpart in scene_keys.hpp reads.

namespace sconce {

/// The camera, viewpoints, sky, lights, ambient, fog and exposure. `skyFile` names the sky's image, if it has one.
/// The lights' profiles are left to the caller.
Json environmentJson(const Scene& scene, const std::string& skyFile);

/// With its name and its index, by which a reader knows one that several files hold.
Json numberedMaterialJson(const Scene& scene, int index);

/// The actors, spawn points and emitters, and the settings of the probes that light them.
Json movingPartsJson(const Scene& scene);

Json bakeKeysJson(const Instance& instance);
Json waterJson(const Water& water);
Json terrainLayerJson(const Scene& scene, const TerrainLayer& layer);

}  // namespace sconce
