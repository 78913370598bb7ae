#pragma once

#include "formats/json/json_output.hpp"
#include "sconce/baked_level.hpp"

// But for the report's, each writes what its counterpart in scene_keys.hpp reads.

namespace sconce {

/// The camera, sky, lights, ambient, fog and exposure. `skyFile` names the sky's image, if it has one.
Json environmentJson(const Scene& scene, const std::string& skyFile);

/// Each map's `image` is its index in `Scene::textures`.
Json materialJson(const Material& material);

/// The same with its name and its index, by which a reader knows one that several files hold.
Json numberedMaterialJson(const Scene& scene, int index);

Json bakeKeysJson(const Instance& instance);

Json reportJson(const BakeReport& report);

}  // namespace sconce
