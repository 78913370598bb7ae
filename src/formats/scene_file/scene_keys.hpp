#pragma once

#include <functional>

#include "formats/common/json_node.hpp"
#include "formats/ies/ies.hpp"
#include "formats/model/model.hpp"
#include "scene/light_shape.hpp"

// The keys of a scene file that manifests and glTF's extras share. Each reader changes only what is given.

namespace sconce {

template <class... Texts>
constexpr std::array<std::string_view, sizeof...(Texts)> wordsOf(Texts... texts) {
    return {texts...};
}

inline constexpr auto kLightTypeWords = wordsOf("directional", "point", "spot", "area");
inline constexpr auto kLightModeWords = wordsOf("baked", "switchable", "dynamic");
inline constexpr auto kSwitchModeWords = wordsOf("baked", "switchable");
inline constexpr auto kSwitchedWords = wordsOf("emission", "sky");
inline constexpr auto kKindWords = wordsOf("static", "detail", "dynamic");
inline constexpr auto kLightmapUvsWords = wordsOf("auto", "keep");
inline constexpr auto kShadingWords = wordsOf("unlit", "gouraud", "lambert", "phong", "blinn-phong", "pbr");
inline constexpr auto kAlphaModeWords = wordsOf("opaque", "mask", "blend");
inline constexpr auto kNormalYWords = wordsOf("up", "down");
inline constexpr auto kWrapWords = wordsOf("repeat", "mirror", "clamp");
inline constexpr auto kFilterWords = wordsOf("linear", "nearest");
inline constexpr auto kChannelWords = wordsOf("r", "g", "b", "a");
inline constexpr auto kProbeTypeWords = wordsOf("grid", "plane", "none");
inline constexpr auto kParticleBlendWords = wordsOf("alpha", "additive");
inline constexpr std::array<const char*, kMapSlotCount> kMapKeys{
    "color_map",     "emission_map", "specular_map",  "normal_map",  "gloss_map",       "shininess_map",
    "roughness_map", "metallic_map", "occlusion_map", "opacity_map", "transmission_map"};

inline constexpr NumberRange kDistances{-1e9, 1e9}, kHeights{-1e6, 1e6}, kLengths{1e-3, 1e7};

inline constexpr const char* kMoversCastShadows =
    R"(a door or a thing that moves always casts a shadow; "drop_shadow": false takes away the patch below it)";

// Each of these tables serves both the reader and the writer. It gives `key` a name, the value, and any second argument
// of `JsonNode::read`. A new key needs its line here, in schema/scene.schema.json and in docs/scene-file.md.

void forEachKey(Camera& camera, const auto& key) {
    key("position", camera.position);
    key("look_at", camera.lookAt);
    key("up", camera.up, kAsDirection);
    key("fov", camera.fov, NumberRange{0.01, 179});
    key("ortho_height", camera.orthoHeight, NumberRange{0, kLengths.most});
}

void forEachKey(NamedCamera& viewpoint, const auto& key) {
    key("name", viewpoint.name);
    forEachKey(viewpoint.camera, key);
}

void forEachKey(Light& light, const auto& key) {
    key("name", light.name);
    key("type", light.type, kLightTypeWords);
    key("mode", light.mode, kLightModeWords);
    key("color", light.color, kRadiance);
    key("intensity", light.intensity, kNotNegative);
    key("level", light.level, kZeroToOne);
    key("position", light.position);
    key("direction", light.direction, kAsDirection);
    key("angle", light.angle, NumberRange{0, 180});
    key("radius", light.radius, kNotNegative);
    key("range", light.range, kNotNegative);
    key("inner_cone", light.innerCone, NumberRange{0, 90});
    key("outer_cone", light.outerCone, NumberRange{0, 90});
    key("tangent", light.tangent, kAsDirection);
    key("size", light.size, OneOrAll{{kLeastLightSide, kMostLightSide}});
    key("round", light.round);
    key("cast_shadows", light.castsShadow);
}

void forEachKey(Material& material, const auto& key) {
    key("shading", material.shading, kShadingWords);
    key("color", material.color, kReflectance);
    key("emission", material.emission, kRadiance);
    key("specular", material.specular, kRadiance);
    key("shininess", material.shininess, kNotNegative);
    key("gloss", material.gloss, kNotNegative);
    key("reflectivity", material.reflectivity, kZeroToOne);
    key("metallic", material.metallic, kZeroToOne);
    key("roughness", material.roughness, kZeroToOne);
    key("transmission", material.transmission, kZeroToOne);
    key("translucency", material.translucency, kZeroToOne);
    key("translucent_color", material.translucentColor, kReflectance);
    key("alpha_mode", material.alphaMode, kAlphaModeWords);
    key("opacity", material.opacity, kZeroToOne);
    key("alpha_cutoff", material.alphaCutoff, kNotNegative);
    key("double_sided", material.doubleSided);
    key("normal_scale", material.normalScale);
    key("normal_y", material.normalYDown, kNormalYWords);
    key("occlusion_strength", material.occlusionStrength, kZeroToOne);
    key("hide_tiling", material.hideTiling);
}

void forEachKey(Map& map, const auto& key) {
    key("uv_set", map.uvSet, kZeroToOne);
    key("uv_matrix", map.transform);
    key("wrap_u", map.wrapU, kWrapWords);
    key("wrap_v", map.wrapV, kWrapWords);
    key("filter", map.nearest, kFilterWords);
}

void forEachKey(Instance& instance, const auto& key) {
    key("kind", instance.kind, kKindWords);
    key("lightmap_scale", instance.lightmapScale, NumberRange{kLeastLightmapScale, kMostLightmapScale});
    key("lightmap_uvs", instance.keepLightmapUvs, kLightmapUvsWords);
    key("planar_reflection", instance.planarReflection);
    key("cast_shadows", instance.castsShadow);
}

void forEachKey(SpawnPoint& point, const auto& key) {
    key("name", point.name);
    key("position", point.position);
    key("forward", point.forward, kAsDirection);
}

void forEachKey(ParticleEmitter& emitter, const auto& key) {
    key("name", emitter.name);
    key("seed", emitter.seed, kNotNegative);
    key("rate", emitter.rate, kNotNegative);
    key("burst", emitter.burst, kNotNegative);
    key("burst_interval", emitter.burstInterval, kNotNegative);
    key("delay", emitter.delay, kNotNegative);
    key("position", emitter.position);
    key("box", emitter.box, OneOrAll{kNotNegative});
    key("direction", emitter.direction, kAsDirection);
    key("spread", emitter.spread, NumberRange{0, 180});
    key("speed", emitter.speed);
    key("life", emitter.life);
    key("scale", emitter.scale);
    key("rotation", emitter.rotation);
    key("spin", emitter.spin);
    key("gravity", emitter.gravity);
    key("drag", emitter.drag, kNotNegative);
    key("bounce", emitter.bounce, kZeroToOne);
    key("size", emitter.sizes);
    key("color", emitter.colors);
    key("blend", emitter.blend, kParticleBlendWords);
    key("lit", emitter.lit);
    key("softness", emitter.softness, kNotNegative);
    key("duration", emitter.duration, kNotNegative);
    key("floor", emitter.floor);
}

void forEachKey(ProbeSettings& settings, const auto& key) {
    key("type", settings.type, kProbeTypeWords);
    key("height", settings.height, kDistances);
    key("blur", settings.blur, NumberRange{0, kDistances.most});
    key("spacing", settings.spacing, NumberRange{1e-6, kDistances.most});
}

void forEachKey(Band& band, const auto& key) {
    key("from", band.from);
    key("to", band.to);
    key("fade", band.fade, kNotNegative);
}

void forEachKey(Water& water, const auto& key) {
    key("level", water.level, kHeights);
    key("color", water.color, kReflectance);
    key("clarity", water.clarity, kLengths);
    key("ripples", water.ripples, NumberRange{0, 10});
    key("shelf", water.shelf, NumberRange{0, 10});
}

void forEachKey(Wave& wave, const auto& key) {
    key("amplitude", wave.amplitude, kHeights);
    key("wavelength", wave.wavelength, kLengths);
    key("direction", wave.direction, kHeights);
    key("speed", wave.speed, kHeights);
}

void forEachKey(Post& post, const auto& key) {
    key("bloom", post.bloom, kNotNegative);
    key("bloom_threshold", post.bloomThreshold, kNotNegative);
    key("vignette", post.vignette, kZeroToOne);
    key("fade", post.fade, kZeroToOne);
    key("fade_color", post.fadeColor, kRadiance);
    key("adapt_seconds", post.adaptSeconds, kNotNegative);
    key("least_exposure", post.leastExposure, kNotNegative);
    key("most_exposure", post.mostExposure, kNotNegative);
}

/// Throws unless the document's `version` is `newest` or an earlier one.
void checkVersion(const JsonNode& root, int newest);

void readCamera(const JsonNode& node, Camera& camera);

/// Each is given the node that names its file.
struct EnvironmentFiles {
    std::function<HdrImage(const JsonNode&)> sky;
    std::function<const Photometry&(const JsonNode&)> profile;
    std::function<ByteImage(const JsonNode&)> grading;
};

/// Reads the sky, lights, ambient, fog, exposure and post stage.
void readEnvironment(const JsonNode& root, Scene& scene, const EnvironmentFiles& files);

/// Reads the keys of a light that glTF's own lack: `mode`, `level`, `angle` and `radius`.
void readSwitchAndSize(const JsonNode& node, Light& light);

/// Reads the `mode` and `level` of an object or the sky. Gives its switch, if it has one.
std::optional<Light> readSwitch(const JsonNode& node, LightType type, const std::string& name);

/// Reads how an object takes part in a bake, and whether it is a planar mirror.
void readBakeKeys(const JsonNode& node, Instance& instance);

/// `textureOf` is given the node that names a map's image, and returns its index in `Scene::textures`.
Material readMaterial(const JsonNode& node, const std::function<int(const JsonNode&)>& textureOf);

/// Reads a shader's map: an image's name or number, or an object that also has its wrapping and filter.
void readMap(const JsonNode& node, const std::function<int(const JsonNode&)>& textureOf, Map& map);

/// Reads `door`, `drop_shadow` and `layers`. A hinge defaults to `origin`.
void readActorKeys(const JsonNode& node, const glm::vec3& origin, Actor& actor);

/// The name of the clip that the node gives by name or number, or none if it is absent.
std::string readAnimation(const JsonNode& node, const std::vector<Clip>& clips);

/// Reads `viewpoints`, `spawn_points`, `emitters`, `probes`, `reflections` and `water`.
/// `materialOf` is given an emitter's `material`, and returns its index in `Scene::materials`.
void readSharedSections(const JsonNode& root, Scene& scene, const std::function<int(const JsonNode&)>& materialOf);

/// `layerOf` is given the node that holds a layer's material.
void readTerrainLayers(const JsonNode& list, const std::function<TerrainLayer(const JsonNode&)>& layerOf,
                       Terrain& terrain);

}  // namespace sconce
