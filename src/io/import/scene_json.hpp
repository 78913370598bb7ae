#pragma once

#include "io/import/json_output.hpp"
#include "sconce/baked_level.hpp"

// Each of the first three writes what its counterpart in scene_keys.hpp reads.

namespace sconce {

/// The camera, sky, lights, ambient, fog and exposure. `skyFile` names the sky's image, if it has one.
Json environmentJson(const Scene& scene, const std::string& skyFile);

/// Each map's `image` is its index in `Scene::textures`.
Json materialJson(const Material& material);

Json bakeKeysJson(const Instance& instance);

Json reportJson(const BakeReport& report);

}  // namespace sconce
