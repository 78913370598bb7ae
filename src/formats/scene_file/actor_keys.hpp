#pragma once

#include "formats/scene_file/scene_keys.hpp"

// The keys of what moves, and of how it is lit. Scene files, manifests and glTF's extras share them.

namespace sconce {

inline constexpr auto kProbeTypeWords = wordsOf("grid", "plane", "none");
inline constexpr auto kParticleBlendWords = wordsOf("alpha", "additive");

/// Reads `door` and `drop_shadow`. A hinge defaults to `origin`.
void readActorKeys(const JsonNode& node, const glm::vec3& origin, Actor& actor);

/// The name of the clip that the node gives by name or number, or none if it is absent.
std::string readAnimation(const JsonNode& node, const std::vector<Clip>& clips);

/// Reads `spawn_points`, `emitters`, `probes` and `reflections`.
/// `materialOf` is given an emitter's `material`, and returns its index in `Scene::materials`.
void readMovingParts(const JsonNode& root, Scene& scene, const std::function<int(const JsonNode&)>& materialOf);

}  // namespace sconce
