#include "formats/read_level.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

#include "core/containers.hpp"
#include "core/math.hpp"
#include "core/wording.hpp"
#include "formats/baked/baked_folder.hpp"
#include "formats/common/files.hpp"
#include "formats/gltf/gltf.hpp"
#include "formats/heightmaps/heightmap.hpp"
#include "formats/model/placer.hpp"
#include "formats/scene_file/scene_file.hpp"
#include "scene/contents.hpp"
#include "scene/snippet.hpp"
#include "scene/validation/validation.hpp"
#include "scene/winding.hpp"

namespace sconce {
namespace {

// Keeps the items that `references` point to, in their order, and renumbers the references.
template <class Item>
void keepReferenced(std::vector<Item>& items, const std::vector<int*>& references) {
    std::vector<int> newIndex(items.size(), -1);
    for (const int* reference : references) newIndex[*reference] = 0;
    std::vector<Item> kept;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (newIndex[i] == 0) newIndex[i] = addTo(kept, std::move(items[i]));
    }
    for (int* reference : references) *reference = newIndex[*reference];
    items = std::move(kept);
}

// The pieces of a kit often each embed the same image.
void shareEqualTextures(const std::vector<Texture>& textures, const std::vector<int*>& references) {
    std::unordered_map<std::string_view, int> firstWithFile;
    std::vector<int> first;
    for (const Texture& texture : textures) {
        const int index = static_cast<int>(first.size());
        first.push_back(texture.file.empty() ? index
                                             : firstWithFile.try_emplace(textOf(texture.file), index).first->second);
    }
    for (int* reference : references) *reference = first[*reference];
}

// Drops the meshes, materials and textures that nothing uses, and merges textures that came from the same bytes.
void dropUnused(Scene& scene) {
    std::vector<int*> meshes, materials, textures;
    forEachSurface(scene, [&](auto& surface) {
        meshes.push_back(&surface.mesh);
        materials.push_back(&surface.material);
    });
    for (ParticleEmitter& emitter : scene.emitters) {
        if (emitter.material >= 0) materials.push_back(&emitter.material);
    }
    if (scene.terrain) {
        for (TerrainLayer& layer : scene.terrain->layers) materials.push_back(&layer.material);
    }
    keepReferenced(scene.meshes, meshes);
    keepReferenced(scene.materials, materials);
    for (Material& material : scene.materials) {
        forEachMap(material, [&](Map& map) { textures.push_back(&map.texture); });
    }
    shareEqualTextures(scene.textures, textures);
    keepReferenced(scene.textures, textures);
}

bool givesLight(const Sky& sky) {
    const auto isLit = [](const glm::vec3& radiance) { return maxComponent(radiance) > 0; };
    return sky.intensity > 0 &&
           (isLit(sky.color) || std::any_of(sky.image.pixels.begin(), sky.image.pixels.end(), isLit));
}

void lightUnlessItEmits(Scene& scene, const std::string& where, const WarningSink& warn) {
    const Material* emitter = nullptr;
    bool onlyGlows = true;  // As a label or a prop's little lights do: a map, and no brighter than white.
    forEachSurface(scene, [&](const auto& surface) {
        const Material& material = scene.materials[surface.material];
        if (maxComponent(material.emission) <= 0) return;
        emitter = &material;
        onlyGlows = onlyGlows && material.map(MapSlot::Emission) && maxComponent(material.emission) <= 1;
    });
    if (emitter == nullptr) {
        scene.sky = {.type = SkyType::Gradient};
        scene.exposure.reset();
        scene.lights.push_back(defaultSun());
    } else if (onlyGlows) {
        warn(where + ": the material " + inQuotes(emitter->name) +
             " glows, so the model gets no sun or sky; to light it, place it in a scene file that has them");
    }
}

// It plays its first clip, and gets a sun and a sky unless it has lights, emitters or a world that gives light.
Model readBareModel(const std::filesystem::path& path, const Formats& formats, const WarningSink& warn) {
    if (!formats.models.contains(extensionOf(path))) {
        std::vector<std::string> kinds{"a baked folder", "a .json scene", "a heightmap (.png, .jpg, .r16, .hgt)"};
        for (const auto& format : formats.models) kinds.push_back(format.first);
        throw Error(utf8Of(path), "unknown kind of file; give " + listOfChoices(kinds));
    }
    Model model = readModel(path, formats, warn);
    if (model.units == LightUnits::BlenderLumens) convertEmissionToLumens(model, model.scene.materials);
    Scene scene;
    moveAssets(model.scene, model.rig, scene);
    Placer placer(scene);
    placer.place(model, {.actor = {.animation = model.rig.clips.empty() ? "" : model.rig.clips.front().name}});
    placer.finish();
    scene.camera = chooseCamera(model.camera, boundsOf(scene));
    placer.placeWorld(model, glm::mat4(1));

    if (scene.lights.empty() && !givesLight(scene.sky)) lightUnlessItEmits(scene, utf8Of(path), warn);
    return {std::move(scene), model.camera};
}

Model readSceneOrModel(const std::filesystem::path& path, const Formats& formats, const WarningSink& warn) {
    if (extensionOf(path) != ".json") return readBareModel(path, formats, warn);
    JsonDocument document(readTextFile(path), utf8Of(path));
    return readSceneFile(document, path.parent_path(), formats, warn);
}

// A terrain has a limit of its own.
void checkLimitsAndIndices(const Scene& scene, const std::string& where) {
    try {
        validate(scene);
    } catch (const Error& error) {
        throw Error(where, error.what());
    }
    LevelTally tally(scene, where);
    for (const Instance& instance : scene.instances) tally.addPart(instance.mesh);
    for (const Actor& actor : scene.actors) tally.add(scene.prefabs[actor.prefab]);
}

void checkExtent(const Scene& scene, const std::string& where) {
    // Squared distances must fit in a float.
    constexpr float kFarthest = 1e18f;
    std::vector<Bounds> meshBounds;
    for (const Mesh& mesh : scene.meshes) meshBounds.push_back(boundsOf(mesh));
    for (const Instance& instance : scene.instances) {
        const Bounds bounds = transformed(meshBounds[instance.mesh], instance.worldFromObject);
        if (!bounds.empty() && glm::all(glm::lessThan(glm::max(-bounds.min, bounds.max), glm::vec3(kFarthest))))
            continue;
        throw Error(where,
                    fmt::format("{} reaches more than {} metres from the origin", inQuotes(instance.name), kFarthest));
    }
}

// Runs checks that look at instances over the actors too.
void withActorsAsInstances(Scene& scene, const std::function<void()>& check) {
    const std::vector<Instance> added = instancesOfActors(scene);
    scene.instances.insert(scene.instances.end(), added.begin(), added.end());
    check();
    scene.instances.resize(scene.instances.size() - added.size());
}

// Gives every mesh the UV sets that its materials read, so that nothing after this need ask.
void addMissingUvs(Scene& scene, const std::string& where, const WarningSink& warn) {
    forEachSurface(scene, [&](const auto& surface) {
        Mesh& mesh = scene.meshes[surface.mesh];
        const Material& material = scene.materials[surface.material];
        for (const Map& map : material.maps) {
            if (!map || !mesh.uvs[map.uvSet].empty()) continue;
            warn(fmt::format(
                "{}: the mesh {} lacks the UVs for the maps of the material {}, and shows one texel of each", where,
                inQuotes(mesh.name), inQuotes(material.name)));
            mesh.uvs[map.uvSet].assign(mesh.positions.size(), glm::vec2(0));
        }
    });
}

Scene readBakedLevel(BakedFileReader files, const LoadOptions& options) {
    Scene scene = readBakedFolder(files, options.support, options.warn ? options.warn : ignoreWarning);
    checkLimitsAndIndices(scene, files.where());
    withActorsAsInstances(scene, [&] { checkExtent(scene, files.where()); });
    return scene;
}

BakedFileReader filesIn(const std::filesystem::path& folder) {
    if (std::error_code error; !std::filesystem::exists(folder / kManifestName, error) && !error) {
        throw Error(utf8Of(folder), std::string("is a folder but not a baked level: it has no ") + kManifestName);
    }
    // Absolute, since the game may change its working folder before a texture is read again.
    const auto read = [folder, root = std::filesystem::current_path() / folder](const std::string& name) {
        return readFile(root / pathFromUtf8(name), utf8Of(folder / pathFromUtf8(name)));
    };
    return {read, folder, /*lasting=*/true};
}

}  // namespace

Formats runtimeFormats() {
    const auto gltf = [](const std::filesystem::path& path, const WarningSink& warn) { return readGltf(path, warn); };
    return {.models = {{".glb", gltf}, {".gltf", gltf}}};
}

Scene readLevel(const std::filesystem::path& path, const Formats& formats, const LoadOptions& options) {
    const std::string where = utf8Of(path);
    const WarningSink warn = options.warn ? options.warn : ignoreWarning;
    std::error_code error;
    const std::filesystem::file_type type = std::filesystem::status(path, error).type();
    if (type == std::filesystem::file_type::not_found) throw Error(where, "no such file or folder");
    if (isHeightmapFile(path) && type != std::filesystem::file_type::directory) {
        return readBareHeightmap(path, options.heightmap, warn);
    }
    if (options.heightmap != HeightmapOptions())
        warn(where + ": is not a bare heightmap, so the options for one are not used");
    const bool isFolder = type == std::filesystem::file_type::directory;
    if (isFolder ||
        (path.filename() == kManifestName && std::filesystem::exists(path.parent_path() / kStaticModelName))) {
        return readBakedLevel(filesIn(isFolder ? path : path.parent_path()), options);
    }

    Model model = readSceneOrModel(path, formats, warn);
    Scene& scene = model.scene;
    dropUnused(scene);
    withActorsAsInstances(scene, [&] {
        checkExtent(scene, where);
        checkWinding(scene, model.camera, [&](const std::string& message) { warn(where + ": " + message); });
    });
    checkLimitsAndIndices(scene, where);
    addMissingUvs(scene, where, warn);
    addMissingTangents(scene);
    return std::move(scene);
}

Scene loadLevel(const std::filesystem::path& path, const LoadOptions& options) {
    return readLevel(path, runtimeFormats(), options);
}

Shader loadShader(const std::filesystem::path& path) {
    Shader shader{.file = utf8Of(path), .source = readTextFile(path)};
    readSnippet(shader);
    return shader;
}

Scene loadBakedLevel(const FileSource& files, const LoadOptions& options) {
    return readBakedLevel({files, {}, options.keepFileSource}, options);
}

}  // namespace sconce
