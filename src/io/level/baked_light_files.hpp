#pragma once

#include <filesystem>

#include "io/level/json_node.hpp"
#include "sconce/scene.hpp"

namespace sconce {

/// Adds to `jobs` those that read a manifest's probes, light plane, layers and cubemaps' faces. The scene's cubemaps
/// must be listed already, and its lists must not change until the jobs have run. What they read is not yet validated.
void planBakedLight(const JsonNode& root, const std::filesystem::path& folder, Scene& scene,
                    std::vector<std::function<void()>>& jobs);

}  // namespace sconce
