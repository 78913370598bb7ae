#pragma once

#include <array>
#include <optional>

#include "formats/libraries/tinygltf.hpp"
#include "formats/model/decoders.hpp"
#include "sconce/error.hpp"

// Which of glTF's extensions are read, and the steps around tinygltf's parse that some of them need.

namespace sconce {

inline constexpr const char* kDracoExtension = "KHR_draco_mesh_compression";
inline constexpr const char* kWebpExtension = "EXT_texture_webp";
inline constexpr const char* kSpecularGlossinessExtension = "KHR_materials_pbrSpecularGlossiness";
inline constexpr std::array<const char*, 2> kMeshoptExtensions{"EXT_meshopt_compression", "KHR_meshopt_compression"};

/// Throws if the file requires an extension without which there is nothing to show.
void checkRequiredExtensions(const tinygltf::Model& model, const Decoders& decoders, const std::string& where);

void warnOfIgnoredExtensions(const tinygltf::Model& model, const Decoders& decoders, const std::string& where,
                             const WarningSink& warn);

/// tinygltf refuses a buffer with no data and indices with no buffer view, and drops a channel with no node. This gives
/// the JSON in a form that it takes, or nothing if none of the extensions that lead to those is named.
std::optional<std::string> adaptedForParser(std::string_view text, const Decoders& decoders, const std::string& where);

}  // namespace sconce
