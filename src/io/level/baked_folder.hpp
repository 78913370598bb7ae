#pragma once

#include "io/level/scene_keys.hpp"
#include "sconce/load.hpp"

namespace sconce {

inline constexpr const char* kManifestName = "manifest.json";
inline constexpr const char* kManifestFormat = "sconce-baked-level";
inline constexpr int kManifestVersion = 1;
inline constexpr const char* kStaticModelName = "level.glb";
inline constexpr const char* kDynamicModelName = "dynamic.glb";
inline constexpr const char* kPrefabsName = "prefabs.glb";
inline constexpr auto kTargetWords = wordsOf("desktop", "mobile", "float");
inline constexpr auto kEncodingWords = wordsOf("linear", "log-rgb", "log-brightness");

/// Whether a manifest is Sconce's, of any version.
bool isManifest(const JsonNode& root);

/// The relative path that a manifest's node names. Throws `Error` if it leads out of the folder.
std::filesystem::path pathWithinBake(const JsonNode& node);

/// Reads the level with the best of its targets that `support` allows.
Scene readBakedFolder(const std::filesystem::path& folder, const TextureSupport& support, const WarningSink& warn);

}  // namespace sconce
