#pragma once

#include <filesystem>
#include <set>

#include "sconce/error.hpp"
#include "sconce/scene.hpp"

namespace sconce {

/// What a face has where its MTL file does not say: the light grey that Blender gives it.
inline constexpr glm::vec3 kDefaultObjColor(0.8f);

/// Reads the materials whose folded names are in `wanted`, and their textures, into an otherwise empty scene.
/// An MTL file never stops a model from showing: whatever is wrong with it is a warning.
Scene readMtlFiles(const std::vector<std::filesystem::path>& paths, const std::set<std::string>& wanted,
                   const WarningSink& warn);

}  // namespace sconce
