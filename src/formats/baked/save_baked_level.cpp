#include <algorithm>

#include <fmt/core.h>

#include "formats/baked/baked_folder.hpp"
#include "formats/baked/glb_writer.hpp"
#include "formats/baked/moving_json.hpp"
#include "formats/baked/overwrite.hpp"
#include "formats/files/staged_folder.hpp"
#include "formats/images/exr.hpp"
#include "formats/images/image_codec.hpp"
#include "formats/ktx2/ktx2.hpp"
#include "formats/scene_file/scene_json.hpp"
#include "formats/scene_file/terrain_json.hpp"
#include "sconce/image_file.hpp"
#include "sconce/import.hpp"

namespace sconce {
namespace {

namespace fs = std::filesystem;

std::string addTexture(Target target, const std::string& stem, const PackedTexture& texture, FileList& files) {
    return files.addBytes(fmt::format("{}/{}.ktx2", nameOf(target), stem), [&texture] { return encodeKtx2(texture); });
}

// The images of the terrain and the emitters, whose materials are in no model.
Json addLooseImages(const Scene& scene, FileList& files) {
    std::set<int> textures;
    const auto addMapsOf = [&](int material) {
        for (const Map& map : scene.materials.at(material).maps) {
            if (map) textures.insert(map.texture);
        }
    };
    if (scene.terrain) {
        for (const TerrainLayer& layer : scene.terrain->layers) addMapsOf(layer.material);
    }
    for (const ParticleEmitter& emitter : scene.emitters) {
        if (emitter.material >= 0) addMapsOf(emitter.material);
    }
    Json images = Json::array();
    for (const int index : textures) {
        const Texture& texture = scene.textures[index];
        const char* type = gltfMimeType(texture.file);
        const bool jpeg = type != nullptr && std::string_view(type) == "image/jpeg";
        const auto content = [&texture, type] { return type != nullptr ? texture.file : encodePng(texture.image); };
        const std::string name = fmt::format("float/texture-{}.{}", index, jpeg ? "jpg" : "png");
        images.push_back({{"texture", index}, {"file", files.addBytes(name, content)}});
    }
    return images;
}

Json addTarget(const TargetTextures& textures, FileList& files) {
    const Target target = textures.target;
    Json pages = Json::array(), materials = Json::array();
    for (const Lightmap& lightmap : textures.lightmaps) {
        Json page{{"encoding", wordFor(lightmap.encoding, kEncodingWords)},
                  {"scale", lightmap.scale},
                  {"range", lightmap.range},
                  {"bias", lightmap.bias}};
        const auto addLayer = [&](const char* key, const PackedTexture& texture) {
            if (!texture.empty())
                page[key] = addTexture(target, fmt::format("{}-{}", key, pages.size()), texture, files);
        };
        addLayer("light", lightmap.light);
        addLayer("chroma", lightmap.chroma);
        addLayer("direction", lightmap.direction);
        addLayer("curves", lightmap.curves);
        if (const LightTint& tint = lightmap.tint; lightmap.encoding == LightEncoding::Tinted)
            page["tint"] = {
                {"center", listOf(tint.center)}, {"range", listOf(tint.range)}, {"bias", listOf(tint.bias)}};
        pages.push_back(std::move(page));
    }
    for (std::size_t i = 0; i < textures.materials.size(); ++i) {
        const PackedTexture& texture = textures.materials[i];
        if (!texture.empty())
            materials.push_back(
                {{"texture", i}, {"file", addTexture(target, fmt::format("texture-{}", i), texture, files)}});
    }
    return {{"name", nameOf(target)}, {"lightmaps", pages}, {"textures", materials}};
}

// A new section of the level needs its files and its keys added here, and a line in `readBakedFolder`.
FileList listFiles(const BakedLevel& level) {
    const Scene& scene = level.scene;
    const bool plain = std::any_of(level.targets.begin(), level.targets.end(),
                                   [](const TargetTextures& textures) { return textures.target == Target::Float; });
    const bool dynamic = std::any_of(scene.instances.begin(), scene.instances.end(),
                                     [](const Instance& instance) { return belongsIn({}, instance); });

    FileList files;
    const auto addModel = [&](const char* name, BakedModelLayout layout) {
        files.add(name, [&scene, layout](const fs::path& path) { writeBakedModel(scene, layout, path); });
    };
    addModel(kStaticModelName, {.lightmapped = true, .withImages = plain});
    if (dynamic) addModel(kDynamicModelName, {.withImages = plain});
    if (!scene.prefabs.empty()) {
        files.add(kPrefabsName,
                  [&scene, plain](const fs::path& path) { writeBakedPrefabs(scene, {.withImages = plain}, path); });
    }
    for (std::size_t page = 0; plain && page < level.light.size(); ++page) {
        files.add(fmt::format("lightmap-{}.exr", page),
                  [&level, page](const fs::path& path) { saveExr(level.light[page], path); });
    }
    std::string skyFile;
    if (scene.sky.type == SkyType::Image && !scene.sky.image.empty()) {
        skyFile = files.addBytes("sky.hdr", [&scene] { return encodeHdr(scene.sky.image); });
    }
    files.addJson(kReportName, reportJson(level.report));

    Json manifest{{"format", kManifestFormat}, {"version", kManifestVersion}};
    manifest.update(environmentJson(scene, skyFile));
    manifest["dynamic"] = dynamic;
    manifest["prefabs"] = !scene.prefabs.empty();
    manifest.update(movingPartsJson(scene));
    manifest.update(bakedLightJson(scene, level.common, files));
    if (scene.water) manifest["water"] = waterJson(*scene.water);
    if (scene.terrain) manifest["terrain"] = terrainJson(scene, files);
    if (plain) manifest["images"] = addLooseImages(scene, files);
    manifest["textures"] = Json::array();
    for (const Texture& texture : scene.textures) manifest["textures"].push_back(texture.name);
    manifest["targets"] = Json::array();
    for (const TargetTextures& textures : level.targets) manifest["targets"].push_back(addTarget(textures, files));
    manifest["files"] = files.names();
    files.addJson(kManifestName, manifest);
    return files;
}

// The files that an earlier bake wrote. Throws unless the folder is absent, empty or a bake.
std::set<fs::path> filesOfEarlierBake(const fs::path& folder) {
    if (!fs::exists(folder) || fs::is_empty(folder)) return {};
    if (std::set<fs::path> files = filesOfBake(folder); !files.empty()) return files;
    // Without a manifest that can be read, there is no telling whose the files are.
    throw Error(utf8Of(folder), "holds files but is not a baked level, so it is left as it is; choose another folder");
}

// Runs `job` with a folder beside the destination, and words the system's errors as Sconce's.
void withStagedFolder(const fs::path& folder,
                      const std::function<void(StagedFolder&, const std::set<fs::path>&)>& job) {
    try {
        StagedFolder staged(folder);
        job(staged, filesOfEarlierBake(folder));
    } catch (const fs::filesystem_error& error) {
        throw Error(utf8Of(folder), "cannot be written: " + error.code().message());
    }
}

}  // namespace

void checkBakeDestination(const fs::path& folder) {
    withStagedFolder(folder, [](StagedFolder&, const std::set<fs::path>&) {});
}

void saveBakedLevel(const BakedLevel& level, const fs::path& folder, const std::function<bool()>& cancelled) {
    const FileList files = listFiles(level);
    const auto stopIfCancelled = [&] {
        if (cancelled && cancelled()) throw Error(utf8Of(folder), "is left as it was: the bake was cancelled");
    };
    withStagedFolder(folder, [&](StagedFolder& staged, const std::set<fs::path>& earlierFiles) {
        files.writeInto(staged.path(), stopIfCancelled);
        stopIfCancelled();
        staged.commit(earlierFiles);
    });
}

}  // namespace sconce
