#pragma once

#include <filesystem>

#include "formats/baked/baked_file_reader.hpp"
#include "formats/scene_file/scene_keys.hpp"

// The terrain and the water of a scene file or a baked folder. An absent node gives none.

namespace sconce {

void readWater(const JsonNode& node, Scene& scene);

/// Reads a scene file's terrain, once its materials and its water are in the scene.
void readSceneTerrain(const JsonNode& node, const std::function<std::filesystem::path(const JsonNode&)>& pathNamedBy,
                      const std::map<std::string, int>& materialsByName, Scene& scene, const WarningSink& warn);

/// Reads a manifest's terrain, once the scene's lists of textures and lightmaps have their lengths.
void readBakedTerrain(const JsonNode& node, BakedFileReader& files, Scene& scene);

}  // namespace sconce
