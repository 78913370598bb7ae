#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "sconce/error.hpp"
#include "sconce/scene.hpp"

namespace sconce {

/// The most triangles, as drawn, in a model or a level.
inline constexpr std::size_t kMaxTriangles = 100'000'000;

/// What one file brings. Unlike a scene, it may have no camera.
struct Model {
    Scene scene;
    std::optional<Camera> camera;
};

/// The readers that a load may use, by file extension.
struct Formats {
    std::map<std::string, Model (*)(const std::filesystem::path&, const WarningSink&)> models;
    std::map<std::string, HdrImage (*)(const std::filesystem::path&)> skies;  ///< Beyond what `loadHdrImage` takes.
};

/// Throws `Error` for a file that none of the formats reads, or that holds nothing.
Model readModel(const std::filesystem::path& path, const Formats& formats, const WarningSink& warn);

/// Drops the meshes, materials and textures that no instance uses, and merges textures that came from the same bytes.
void dropUnused(Scene& scene);

/// Moves the meshes, materials and textures of `part` into `scene`. Returns its instances, renumbered but not added.
std::vector<Instance> moveAssets(Scene& scene, Scene&& part);

}  // namespace sconce
