#include "formats/gltf/gltf_extensions.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include <nlohmann/json.hpp>

#include "core/wording.hpp"
#include "formats/gltf/gltf.hpp"

namespace sconce {
namespace {

constexpr const char* kPointerExtension = "KHR_animation_pointer";

template <class Words>
bool isAmong(std::string_view name, const Words& words) {
    return std::find(std::begin(words), std::end(words), name) != std::end(words);
}

template <class Words>
bool holdsAnyOf(std::string_view text, const Words& words) {
    return std::any_of(std::begin(words), std::end(words),
                       [&](const char* word) { return text.find(word) != text.npos; });
}

enum class Support { Read, NeedsDecoder, Dispensable, Lacking };

Support supportOf(std::string_view name, const Decoders& decoders) {
    constexpr std::array kRead{"EXT_mesh_gpu_instancing",
                               kPointerExtension,
                               "KHR_lights_punctual",
                               "KHR_materials_emissive_strength",
                               kSpecularGlossinessExtension,
                               "KHR_materials_transmission",
                               "KHR_materials_unlit",
                               "KHR_mesh_quantization",
                               "KHR_node_visibility",
                               "KHR_texture_transform",
                               "KHR_materials_diffuse_transmission"};
    if (isAmong(name, kRead)) return Support::Read;
    const auto with = [](bool decoder) { return decoder ? Support::Read : Support::NeedsDecoder; };
    if (name == kDracoExtension) return with(decoders.draco != nullptr);
    if (name == kWebpExtension) return with(decoders.webp.decode != nullptr);
    if (isAmong(name, kMeshoptExtensions)) return with(decoders.meshopt != nullptr);

    // These add to a model that is whole without them. A texture that has no plain image is refused where it is used.
    constexpr std::array kDispensable{"_materials_",  "_lights_",           "_texture_basisu",   "_texture_avif",
                                      "_audio",       "KHR_node_",          "KHR_interactivity", "KHR_xmp",
                                      "KHR_physics_", "KHR_implicit_shapes"};
    return holdsAnyOf(name, kDispensable) ? Support::Dispensable : Support::Lacking;
}

// Nothing where it is absent or no list, which is left for the parser to judge.
std::span<nlohmann::json> listIn(nlohmann::json& owner, const char* key) {
    if (!owner.contains(key) || !owner[key].is_array()) return {};
    return owner[key].get_ref<nlohmann::json::array_t&>();
}

nlohmann::json* extensionIn(nlohmann::json& owner, const char* name) {
    return owner.contains("extensions") && owner["extensions"].contains(name) ? &owner["extensions"][name] : nullptr;
}

// The buffers that compressed views claim to lie in get one byte each, and their files, if any, are never read.
void shrinkFallbackBuffers(nlohmann::json& root) {
    const std::span<nlohmann::json> buffers = listIn(root, "buffers");
    for (std::size_t i = 0; i < buffers.size(); ++i) {
        bool fallback = i > 0 && !buffers[i].contains("uri");  // The first may be a .glb's own.
        for (const char* name : kMeshoptExtensions) {
            if (const auto* keys = extensionIn(buffers[i], name)) fallback |= keys->value("fallback", false);
        }
        if (fallback) buffers[i] = {{"byteLength", 1}, {"uri", "data:application/octet-stream;base64,AA=="}};
    }
}

// A Draco primitive's `indices` go into its extension.
void hideDracoIndices(nlohmann::json& root) {
    for (nlohmann::json& mesh : listIn(root, "meshes")) {
        for (nlohmann::json& primitive : listIn(mesh, "primitives")) {
            nlohmann::json* keys = extensionIn(primitive, kDracoExtension);
            if (keys == nullptr || !primitive.contains("indices")) continue;
            (*keys)["indices"] = primitive["indices"];
            primitive.erase("indices");
        }
    }
}

// A pointer such as "/nodes/3/rotation" becomes the plain target that means the same. Any other gets the node -1.
nlohmann::json targetOfPointer(std::string_view pointer) {
    constexpr std::string_view kNodes = "/nodes/";
    const std::size_t slash = pointer.find('/', kNodes.size());
    int node = -1;
    if (!pointer.starts_with(kNodes) || slash == pointer.npos || !isAmong(pointer.substr(slash + 1), kGltfProperties))
        return {{"node", node}, {"path", "pointer"}};
    std::from_chars(&pointer[kNodes.size()], &pointer[slash], node);
    return {{"node", node}, {"path", pointer.substr(slash + 1)}};
}

void resolvePointers(nlohmann::json& root) {
    for (nlohmann::json& animation : listIn(root, "animations")) {
        for (nlohmann::json& channel : listIn(animation, "channels")) {
            if (const auto* keys = extensionIn(channel["target"], kPointerExtension))
                channel["target"] = targetOfPointer(keys->value("pointer", ""));
        }
    }
}

}  // namespace

void checkRequiredExtensions(const tinygltf::Model& model, const Decoders& decoders, const std::string& where) {
    for (const std::string& name : model.extensionsRequired) {
        const Support support = supportOf(name, decoders);
        const std::string need = "requires the extension " + inQuotes(name);
        if (support == Support::NeedsDecoder) throw Error(where, need + kNotForLoadLevel);
        if (support == Support::Lacking) throw Error(where, need + ", which Sconce lacks; export without it");
    }
}

void warnOfIgnoredExtensions(const tinygltf::Model& model, const Decoders& decoders, const std::string& where,
                             const WarningSink& warn) {
    std::set names(model.extensionsUsed.begin(), model.extensionsUsed.end());
    names.insert(model.extensionsRequired.begin(), model.extensionsRequired.end());
    for (const std::string& name : names) {
        if (supportOf(name, decoders) == Support::Read) continue;
        if (name == "SCONCE_baked_light") {
            warn(where +
                 ": its baked light is for other engines, and Sconce reads only its model; open the baked folder for "
                 "both");
        } else if (name != "MOZ_lightmap" || !names.contains("SCONCE_baked_light")) {
            const bool ofMaterials = name.find("_materials_") != name.npos;
            warn(where + ": the extension " + inQuotes(name) + " is ignored" +
                 (ofMaterials ? ", so the base material is shown and baked; an export keeps it" : ""));
        }
    }
}

std::optional<std::string> adaptedForParser(std::string_view text, const Decoders& decoders, const std::string& where) {
    if (!holdsAnyOf(text, std::array{kDracoExtension, "_meshopt_compression", kPointerExtension})) return std::nullopt;
    try {
        nlohmann::json root = nlohmann::json::parse(text);
        if (decoders.meshopt != nullptr && holdsAnyOf(text, kMeshoptExtensions)) shrinkFallbackBuffers(root);
        if (decoders.draco != nullptr) hideDracoIndices(root);
        resolvePointers(root);
        return root.dump();
    } catch (const nlohmann::json::exception&) {
        throw Error(where, "is not valid glTF: a value in or around an extension has the wrong type");
    }
}

}  // namespace sconce
