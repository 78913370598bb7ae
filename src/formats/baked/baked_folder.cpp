#include "formats/baked/baked_folder.hpp"

#include <algorithm>

#include "assets/images/block_decode.hpp"
#include "formats/baked/baked_light_files.hpp"
#include "formats/baked/baked_model.hpp"
#include "formats/files/files.hpp"
#include "formats/images/image_codec.hpp"
#include "formats/ktx2/ktx2.hpp"
#include "formats/scene_file/actor_keys.hpp"
#include "formats/scene_file/terrain_keys.hpp"
#include "sconce/baked_level.hpp"

namespace sconce {
namespace {

// In order of preference. Decoded blocks come last, as they have float's size and their own errors.
JsonNode chooseTarget(const JsonNode& section, const TextureSupport& support) {
    const std::vector<JsonNode> targets = section.items();
    const std::array<std::pair<Target, bool>, 5> choices{
        {{Target::Desktop, support.s3tc && support.s3tcSrgb && support.rgtc},
         {Target::Mobile, support.astc},
         {Target::Float, true},
         {Target::Desktop, true},
         {Target::Mobile, true}}};
    for (const auto& [wanted, usable] : choices) {
        for (const JsonNode& target : targets) {
            if (usable && target["name"].word(kTargetWords) == static_cast<int>(wanted)) return target;
        }
    }
    section.fail("lists none");
}

bool needsDecoding(const PackedTexture& texture, const TextureSupport& support) {
    if (texture.format == PixelFormat::Astc6x6) return !support.astc;
    if (texture.format == PixelFormat::Bc4 || texture.format == PixelFormat::Bc5) return !support.rgtc;
    const bool s3tc = texture.format == PixelFormat::Bc1 || texture.format == PixelFormat::Bc3;
    return s3tc && !(support.s3tc && (support.s3tcSrgb || !texture.srgb));
}

PackedTexture decodePackedTexture(const NamedFile& file, const TextureSupport& support) {
    PackedTexture texture = decodeKtx2(file.bytes, file.where);
    return needsDecoding(texture, support) ? decodeBlocks(texture) : std::move(texture);
}

void forEachTextureFile(const JsonNode& list, Scene& scene,
                        const std::function<void(const JsonNode&, Texture&)>& visit) {
    int previous = -1;  // In rising order, so that no two jobs have one destination.
    for (const JsonNode& entry : list.items()) {
        previous = entry["texture"].integer(previous + 1, static_cast<int>(scene.textures.size()) - 1);
        visit(entry["file"], scene.textures[previous]);
    }
}

// Sizes `lightmaps`, and plans to fill them and the scene's textures.
void planTextures(const JsonNode& target, BakedFileReader& files, const TextureSupport& support, Scene& scene,
                  std::vector<Lightmap>& lightmaps) {
    const auto plan = [&](const JsonNode& name, PackedTexture& destination) {
        files.planTexture(name, destination,
                          [support](const NamedFile& file) { return decodePackedTexture(file, support); });
    };
    const std::vector<JsonNode> pages = target["lightmaps"].items();
    lightmaps.resize(pages.size());
    for (std::size_t i = 0; i < pages.size(); ++i) {
        const JsonNode& page = pages[i];
        Lightmap& lightmap = lightmaps[i];
        lightmap.encoding = static_cast<LightEncoding>(page["encoding"].word(kEncodingWords));
        lightmap.scale = page["scale"].number();
        lightmap.range = page["range"].number();
        lightmap.bias = page["bias"].number();
        plan(page["light"], lightmap.light);
        if (page["chroma"]) plan(page["chroma"], lightmap.chroma);
        if (page["direction"]) plan(page["direction"], lightmap.direction);
        if (lightmap.encoding != LightEncoding::Tinted) continue;
        plan(page["curves"], lightmap.curves);
        page["tint"]["center"].read({&lightmap.tint.center.x, 2});
        page["tint"]["range"].read({&lightmap.tint.range.x, 2});
        page["tint"]["bias"].read({&lightmap.tint.bias.x, 2});
    }
    forEachTextureFile(target["textures"], scene,
                       [&](const JsonNode& file, Texture& texture) { plan(file, texture.packed); });
}

void planLooseImages(const JsonNode& list, BakedFileReader& files, Scene& scene) {
    forEachTextureFile(list, scene, [&](const JsonNode& name, Texture& texture) {
        files.plan(name, [&texture](NamedFile file) {
            if (!texture.image.empty()) return;  // A model has it too.
            texture.file = std::move(file.bytes);
            decodeTexture(texture, file.where);
        });
    });
}

void readActors(const JsonNode& list, Scene& scene) {
    for (const JsonNode& node : list.items()) {
        Actor& actor = scene.actors.emplace_back();
        node["name"].read(actor.name);
        actor.prefab = node["prefab"].integer(0, static_cast<int>(scene.prefabs.size()) - 1);
        node["matrix"].read({&actor.worldFromPrefab[0].x, 16});
        actor.animation = readAnimation(node["animation"], scene.prefabs[actor.prefab].clips);
        readActorKeys(node, actor.worldFromPrefab[3], actor);
    }
}

void readModels(const JsonNode& root, BakedFileReader& files, BakedModelReader& models) {
    bool hasDynamic = false, hasPrefabs = false;
    root["dynamic"].read(hasDynamic);
    root["prefabs"].read(hasPrefabs);
    models.readInstances(files.read(kStaticModelName), /*lightmapped=*/true);
    if (hasDynamic) models.readInstances(files.read(kDynamicModelName), /*lightmapped=*/false);
    if (hasPrefabs) models.readPrefabs(files.read(kPrefabsName));
}

void checkMapsHaveTextures(const Scene& scene, const JsonNode& target) {
    for (const Material& material : scene.materials) {
        for (const Map& map : material.maps) {
            if (!map || !scene.textures[map.texture].image.empty() || !scene.textures[map.texture].packed.empty())
                continue;
            target.fail("lacks texture " + std::to_string(map.texture) + ", which a material uses");
        }
    }
}

std::unique_ptr<JsonDocument> readManifest(BakedFileReader& files) {
    const NamedFile file = files.read(kManifestName);
    auto document = std::make_unique<JsonDocument>(checkedText(textOf(file.bytes), file.where), file.where);
    if (!isManifest(document->root())) document->root().fail("is not the manifest of a baked level");
    checkVersion(document->root(), kManifestVersion);
    return document;
}

}  // namespace

bool isManifest(const JsonNode& root) {
    return root.isObject() && root["format"] && root["format"].text() == kManifestFormat;
}

std::vector<std::string> filesToLoad(const FileSource& files, const TextureSupport& support) {
    BakedFileReader reader(files, {});
    const std::unique_ptr<JsonDocument> manifest = readManifest(reader);
    const std::string_view target =
        kTargetWords[chooseTarget(manifest->root()["targets"], support)["name"].word(kTargetWords)];
    std::vector<std::string> names{kManifestName};
    for (const JsonNode& entry : manifest->root()["files"].items()) {
        std::string name = nameWithinBake(entry);
        const std::string folder = name.substr(0, name.find('/'));
        const bool ofOtherTarget = folder != target && std::count(kTargetWords.begin(), kTargetWords.end(), folder) > 0;
        if (!ofOtherTarget && name != kReportName && !name.ends_with(".exr")) names.push_back(std::move(name));
    }
    return names;
}

Scene readBakedFolder(BakedFileReader& files, const TextureSupport& support, const WarningSink& warn) {
    const std::unique_ptr<JsonDocument> manifest = readManifest(files);
    const JsonNode root = manifest->root();
    const auto baked = std::make_shared<BakedLight>();
    Scene scene{.baked = baked};
    readCamera(root["camera"], scene.camera);
    readEnvironment(root, scene, [&](const JsonNode& image) {
        const NamedFile file = files.read(image);
        return decodeHdrImage(file.bytes, file.where);
    });
    for (const JsonNode& name : root["textures"].items()) scene.textures.push_back({.name = name.text()});

    const JsonNode target = chooseTarget(root["targets"], support);
    const bool withImages = target["name"].word(kTargetWords) == static_cast<int>(Target::Float);
    planTextures(target, files, support, scene, baked->lightmaps);
    BakedModelReader models(scene, withImages, warn);
    readModels(root, files, models);
    readActors(root["actors"], scene);
    readMovingParts(root, scene, [&](const JsonNode& material) { return models.materialOf(material); });
    readWater(root["water"], scene);
    readBakedTerrain(root["terrain"], files, scene);
    if (withImages) planLooseImages(root["images"], files, scene);
    planBakedLight(root, files, scene.reflections.cubemaps, *baked);
    files.decodeAll();
    checkMapsHaveTextures(scene, target);
    return scene;
}

}  // namespace sconce
