#pragma once

#include <functional>

#include "formats/gltf/glb_writer.hpp"

// glTF as JSON, for all that is passed on without being understood.

namespace sconce {

inline constexpr const char* kLightExtension = "SCONCE_baked_light";
inline constexpr const char* kHubsExtension = "MOZ_lightmap";
inline constexpr const char* kInstancingExtension = "EXT_mesh_gpu_instancing";
inline constexpr const char* kLampsExtension = "KHR_lights_punctual";
inline constexpr const char* kVariantsExtension = "KHR_materials_variants";

/// The items of a list or an object that `owner` may lack. Unlike `owner[key]`, this adds no null.
Json& itemsOf(Json& owner, const char* key);

/// Null if the owner lacks it.
Json* extensionOf(Json& owner, const std::string& name);
void removeExtension(Json& owner, const std::string& name);
/// From the document's lists of those that it uses and requires.
void unlistExtension(Json& document, const std::string& name);

/// Visits each object in `value`, at any depth outside the extras, with the key that it or its list stands under.
void forEachObject(Json& value, const std::function<void(const std::string& key, Json& object)>& visit);

/// Those of extensions too, which by custom name them as glTF does: "somethingTexture".
void forEachTextureInfo(Json& material, const std::function<void(Json& info)>& visit);

/// The file in one buffer with its images, and with nothing compressed or quantised. Primitives for which `wanted`
/// says no are left without their vertices. Throws `Error` if what is copied is damaged.
GlbBuilder plainCopyOf(const GltfFile& file, const std::function<bool(int mesh, int primitive)>& wanted);

}  // namespace sconce
