#include "io/level/baked_folder.hpp"

#include <algorithm>

#include "core/block_decode.hpp"
#include "core/parallel.hpp"
#include "io/level/actor_keys.hpp"
#include "io/level/baked_light_files.hpp"
#include "io/level/baked_model.hpp"
#include "io/level/files.hpp"
#include "io/level/image_codec.hpp"
#include "io/level/ktx2.hpp"
#include "io/level/terrain_keys.hpp"
#include "scene/validation.hpp"
#include "sconce/baked_level.hpp"
#include "sconce/image_file.hpp"

namespace sconce {
namespace {

// In order of preference. Decoded BC comes last, as it has float's size and BC's errors.
JsonNode chooseTarget(const JsonNode& section, const TextureSupport& support) {
    const std::vector<JsonNode> targets = section.items();
    const std::array<std::pair<Target, bool>, 4> choices{
        {{Target::Desktop, support.s3tc && support.s3tcSrgb && support.rgtc},
         {Target::Mobile, support.astc},
         {Target::Float, true},
         {Target::Desktop, true}}};
    for (const auto& [wanted, usable] : choices) {
        for (const JsonNode& target : targets) {
            if (usable && target["name"].word(kTargetWords) == static_cast<int>(wanted)) return target;
        }
    }
    section.fail(targets.empty()
                     ? "lists none"
                     : "the level has only ASTC textures, which this GPU lacks; bake it with --target desktop too");
}

bool needsDecoding(const PackedTexture& texture, const TextureSupport& support) {
    if (texture.format == PixelFormat::Bc4 || texture.format == PixelFormat::Bc5) return !support.rgtc;
    const bool s3tc = texture.format == PixelFormat::Bc1 || texture.format == PixelFormat::Bc3;
    return s3tc && !(support.s3tc && (support.s3tcSrgb || !texture.srgb));
}

using Jobs = std::vector<std::function<void()>>;

PackedTexture loadPackedTexture(const std::filesystem::path& path, const TextureSupport& support) {
    PackedTexture texture = decodeKtx2(readFile(path), path.string());
    if (texture.format == PixelFormat::Astc6x6 && !support.astc) {
        throw Error(path.string(), "is ASTC, which this GPU lacks; bake the level with --target desktop");
    }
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

// Sizes `scene.lightmaps`, and lists the jobs that fill them and the scene's textures.
Jobs planTextures(const JsonNode& target, const std::filesystem::path& folder, const TextureSupport& support,
                  Scene& scene) {
    Jobs jobs;
    const auto plan = [&](const JsonNode& file, PackedTexture& destination) {
        jobs.emplace_back([&destination, support, path = folder / pathWithinBake(file)] {
            destination = loadPackedTexture(path, support);
        });
    };
    const std::vector<JsonNode> pages = target["lightmaps"].items();
    scene.lightmaps.resize(pages.size());
    for (std::size_t i = 0; i < pages.size(); ++i) {
        const JsonNode& page = pages[i];
        Lightmap& lightmap = scene.lightmaps[i];
        lightmap.encoding = static_cast<LightEncoding>(page["encoding"].word(kEncodingWords));
        lightmap.scale = page["scale"].number();
        lightmap.range = page["range"].number();
        lightmap.bias = page["bias"].number();
        plan(page["light"], lightmap.light);
        if (page["chroma"]) plan(page["chroma"], lightmap.chroma);
        if (page["direction"]) plan(page["direction"], lightmap.direction);
    }
    forEachTextureFile(target["textures"], scene,
                       [&](const JsonNode& file, Texture& texture) { plan(file, texture.packed); });
    return jobs;
}

void planLooseImages(const JsonNode& list, const std::filesystem::path& folder, Scene& scene, Jobs& jobs) {
    forEachTextureFile(list, scene, [&](const JsonNode& file, Texture& texture) {
        if (!texture.image.empty()) return;  // A model has it too.
        jobs.emplace_back([&texture, path = folder / pathWithinBake(file)] {
            texture.file = readFile(path);
            texture.image = decodeImage(texture.file, path.string());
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

void readModels(const JsonNode& root, const std::filesystem::path& folder, BakedModelReader& models) {
    bool hasDynamic = false, hasPrefabs = false;
    root["dynamic"].read(hasDynamic);
    root["prefabs"].read(hasPrefabs);
    models.readInstances(folder / kStaticModelName, /*lightmapped=*/true);
    if (hasDynamic) models.readInstances(folder / kDynamicModelName, /*lightmapped=*/false);
    if (hasPrefabs) models.readPrefabs(folder / kPrefabsName);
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

}  // namespace

bool isManifest(const JsonNode& root) {
    return root.isObject() && root["format"] && root["format"].text() == kManifestFormat;
}

std::filesystem::path pathWithinBake(const JsonNode& node) {
    std::filesystem::path path = node.text();
    if (path.empty() || path.has_root_path() || std::find(path.begin(), path.end(), "..") != path.end()) {
        node.fail("must name a file within the baked folder");
    }
    return path;
}

Scene readBakedFolder(const std::filesystem::path& folder, const TextureSupport& support, const WarningSink& warn) {
    const std::filesystem::path manifest = folder / kManifestName;
    if (std::error_code error; !std::filesystem::exists(manifest, error) && !error) {
        throw Error(folder.string(), std::string("is a folder but not a baked level: it has no ") + kManifestName);
    }
    JsonDocument document(readTextFile(manifest), manifest.string());
    const JsonNode root = document.root();
    if (!isManifest(root)) root.fail("is not the manifest of a baked level");
    checkVersion(root, kManifestVersion);

    Scene scene;
    readCamera(root["camera"], scene.camera);
    readEnvironment(root, scene, [&](const JsonNode& image) { return loadHdrImage(folder / pathWithinBake(image)); });
    for (const JsonNode& name : root["textures"].items()) scene.textures.push_back({.name = name.text()});

    const JsonNode target = chooseTarget(root["targets"], support);
    const bool withImages = target["name"].word(kTargetWords) == static_cast<int>(Target::Float);
    Jobs jobs = planTextures(target, folder, support, scene);
    BakedModelReader models(scene, withImages, warn);
    readModels(root, folder, models);
    readActors(root["actors"], scene);
    readMovingParts(root, scene, [&](const JsonNode& material) { return models.materialOf(material); });
    readWater(root["water"], scene);
    readBakedTerrain(root["terrain"], folder, scene);
    if (withImages) planLooseImages(root["images"], folder, scene, jobs);
    planBakedLight(root, folder, scene, jobs);
    runJobs(jobs.size(), [&](std::size_t i) { jobs[i](); });
    checkMapsHaveTextures(scene, target);
    try {
        validate(scene);
    } catch (const Error& error) {
        throw Error(folder.string(), error.what());
    }
    return scene;
}

}  // namespace sconce
