#pragma once

#include <array>
#include <functional>

#include "formats/json/json_node.hpp"
#include "sconce/scene.hpp"

// The parts of a scene file that a baked folder holds too, under the same keys. Each reader changes only what is given.

namespace sconce {

template <class... Texts>
constexpr std::array<std::string_view, sizeof...(Texts)> wordsOf(Texts... texts) {
    return {texts...};
}

inline constexpr auto kLightTypeWords = wordsOf("directional", "point", "spot");
inline constexpr auto kLightModeWords = wordsOf("baked", "switchable", "dynamic");
inline constexpr auto kKindWords = wordsOf("static", "detail", "dynamic");
inline constexpr auto kLightmapUvsWords = wordsOf("auto", "keep");
inline constexpr auto kShadingWords = wordsOf("unlit", "gouraud", "lambert", "phong", "blinn-phong", "pbr");
inline constexpr auto kAlphaModeWords = wordsOf("opaque", "mask", "blend");
inline constexpr auto kNormalYWords = wordsOf("up", "down");
inline constexpr auto kWrapWords = wordsOf("repeat", "mirror", "clamp");
inline constexpr auto kFilterWords = wordsOf("linear", "nearest");
inline constexpr auto kChannelWords = wordsOf("r", "g", "b", "a");
inline constexpr std::array<const char*, kMapSlotCount> kMapKeys{
    "color_map",     "emission_map", "specular_map",  "normal_map",  "gloss_map",       "shininess_map",
    "roughness_map", "metallic_map", "occlusion_map", "opacity_map", "transmission_map"};

/// Throws unless the document's `version` is `newest` or an earlier one.
void checkVersion(const JsonNode& root, int newest);

void readCamera(const JsonNode& node, Camera& camera);

/// Reads the sky, lights, ambient, fog and exposure. `loadSky` is given the node that names a sky's image.
void readEnvironment(const JsonNode& root, Scene& scene, const std::function<HdrImage(const JsonNode&)>& loadSky);

/// Reads the keys of a light that glTF's own lack: `mode`, `level`, `angle` and `radius`.
void readSwitchAndSize(const JsonNode& node, Light& light);

/// Reads how an object takes part in a bake, and whether it is a planar mirror.
void readBakeKeys(const JsonNode& node, Instance& instance);

/// `textureOf` is given the node that names a map's image, and returns its index in `Scene::textures`.
Material readMaterial(const JsonNode& node, const std::function<int(const JsonNode&)>& textureOf);

}  // namespace sconce
