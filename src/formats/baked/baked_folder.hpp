#pragma once

#include "formats/baked/baked_file_reader.hpp"
#include "formats/scene_file/scene_keys.hpp"

namespace sconce {

inline constexpr const char* kManifestName = "manifest.json";
inline constexpr const char* kManifestFormat = "sconce-baked-level";
inline constexpr int kManifestVersion = 2;
inline constexpr const char* kStaticModelName = "level.glb";
inline constexpr const char* kDynamicModelName = "dynamic.glb";
inline constexpr const char* kPrefabsName = "prefabs.glb";
inline constexpr const char* kReportName = "report.json";
inline constexpr auto kTargetWords = wordsOf("desktop", "mobile", "float");
inline constexpr auto kEncodingWords = wordsOf("linear", "log-rgb", "log-brightness", "tinted");

/// Whether a manifest is Sconce's, of any version.
bool isManifest(const JsonNode& root);

/// Reads the level with the best of its targets that `support` allows. It is not yet validated.
Scene readBakedFolder(BakedFileReader& files, const TextureSupport& support, const WarningSink& warn);

}  // namespace sconce
