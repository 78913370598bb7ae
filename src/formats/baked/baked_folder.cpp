#include "formats/baked/baked_folder.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "assets/images/block_decode.hpp"
#include "assets/images/etc.hpp"
#include "assets/images/pixel_source.hpp"
#include "core/containers.hpp"
#include "core/parallel.hpp"
#include "formats/baked/baked_model.hpp"
#include "formats/images/image_codec.hpp"
#include "formats/ktx2/ktx2.hpp"

namespace sconce {
namespace {

// The file that a manifest's node names. Throws unless that lies within the folder on every system.
std::string nameWithinBake(const JsonNode& node) {
    std::string name = node.text();
    const std::string enclosed = "/" + name + "/";
    const bool hasOddLetter = std::any_of(name.begin(), name.end(), [](unsigned char letter) {
        return letter < ' ' || letter == '\\' || letter == ':';  // Windows would read these as folders and drives.
    });
    if (hasOddLetter || enclosed.find("//") != std::string::npos || enclosed.find("/.") != std::string::npos) {
        node.fail("must name a file within the baked folder");
    }
    return name;
}

// Of any version.
bool isManifest(const JsonNode& root) {
    return root.isObject() && root["format"] && root["format"].text() == kManifestFormat;
}

void checkManifest(const JsonNode& root) {
    if (!isManifest(root)) root.fail("is not the manifest of a baked level");
    checkVersion(root, kManifestVersion);
}

// In order of preference. Blocks that are transcoded stay small. Decoded ones come last, as they have float's size and
// their own errors.
JsonNode chooseTarget(const JsonNode& section, const TextureSupport& support) {
    const std::vector<JsonNode> targets = section.items();
    const std::array<std::pair<Target, bool>, 7> choices{
        {{Target::Desktop, support.s3tc && support.s3tcSrgb && support.rgtc},
         {Target::Mobile, support.astc},
         {Target::Desktop, support.etc2},
         {Target::Mobile, support.etc2},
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
    if (isAstc(texture.format)) return !support.astc;
    if (isEtc(texture.format)) return !support.etc2;
    if (texture.format == PixelFormat::Bc4 || texture.format == PixelFormat::Bc5) return !support.rgtc;
    const bool s3tc = texture.format == PixelFormat::Bc1 || texture.format == PixelFormat::Bc3;
    return s3tc && !(support.s3tc && (support.s3tcSrgb || !texture.srgb));
}

auto decoderFor(const TextureSupport& support, Held held) {
    return [=](const NamedFile& file) { return fittedToGpu(decodeKtx2(file.bytes, file.where), support, held); };
}

void forEachTextureFile(const JsonNode& list, Scene& scene,
                        const std::function<void(const JsonNode&, Texture&)>& visit) {
    int previous = -1;  // In rising order, so that no two jobs have one destination.
    for (const JsonNode& entry : list.items()) {
        previous = entry["texture"].integer(previous + 1, countOf(scene.textures) - 1);
        visit(entry["file"], scene.textures[previous]);
    }
}

// Sizes `lightmaps`, and plans to fill them.
void planLightmaps(const JsonNode& target, BakedFileReader& files, const TextureSupport& support,
                   std::vector<Lightmap>& lightmaps) {
    const std::vector<JsonNode> pages = target["lightmaps"].items();
    lightmaps.resize(pages.size());
    for (std::size_t i = 0; i < pages.size(); ++i) {
        const JsonNode& page = pages[i];
        Lightmap& lightmap = lightmaps[i];
        lightmap.encoding = static_cast<LightEncoding>(page["encoding"].word(kEncodingWords));
        lightmap.scale = page["scale"].number();
        lightmap.range = page["range"].number();
        lightmap.bias = page["bias"].number();
        const auto planPart = [&](const char* key, PackedTexture& part) {
            files.planTexture(page[key], part, decoderFor(support, heldBy(key, lightmap.encoding)));
        };
        planPart("light", lightmap.light);
        if (page["chroma"]) planPart("chroma", lightmap.chroma);
        if (page["direction"]) planPart("direction", lightmap.direction);
        if (page["sun"]) {
            lightmap.sunMask.sun = page["sun"].integer(0);
            planPart("sun_edges", lightmap.sunMask.edges);
            if (page["sun_tint"]) planPart("sun_tint", lightmap.sunMask.tint);
        }
        if (lightmap.encoding != LightEncoding::Tinted) continue;
        planPart("curves", lightmap.curves);
        page["tint"]["center"].read(lightmap.tint.center);
        page["tint"]["range"].read(lightmap.tint.range);
        page["tint"]["bias"].read(lightmap.tint.bias);
    }
}

// A bake gives a normal map a texture that has no other use.
void planTextures(const JsonNode& list, BakedFileReader& files, const TextureSupport& support, Scene& scene) {
    std::set<std::ptrdiff_t> normalMaps;
    for (const Material& material : scene.materials) normalMaps.insert(material.map(MapSlot::Normal).texture);
    forEachTextureFile(list, scene, [&](const JsonNode& name, Texture& texture) {
        const Held held = normalMaps.contains(&texture - scene.textures.data()) ? Held::Normals : Held::Colors;
        files.planTexture(name, texture.packed, decoderFor(support, held));
    });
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
        actor.prefab = node["prefab"].indexInto(scene.prefabs);
        node["matrix"].read(actor.worldFromPrefab);
        actor.animation = readAnimation(node["animation"], scene.prefabs[actor.prefab].clips);
        readActorKeys(node, actor.worldFromPrefab[3], actor);
        node["cast_shadows"].read(actor.castsShadow);
    }
}

// The node gives the `columns` and `rows` of the file that it names under the key `what`.
Image<float> readFloatGrid(const JsonNode& node, const char* what, int leastSide, int mostSide,
                           BakedFileReader& files) {
    const int columns = node["columns"].integer(leastSide, mostSide), rows = node["rows"].integer(leastSide, mostSide);
    const auto [file, where] = files.read(node[what]);
    if (file.size() != sizeof(float) * columns * rows) {
        throw Error(where, fmt::format("has the wrong length for {}x{} {}", columns, rows, what));
    }
    Image<float> grid(columns, rows);
    std::memcpy(grid.pixels.data(), file.data(), file.size());
    return grid;
}

void readBakedEnvironment(const JsonNode& root, BakedFileReader& files, Scene& scene) {
    const auto sky = [&](const JsonNode& image) {
        const NamedFile file = files.read(image);
        return decodeHdrImage(file.bytes, file.where);
    };
    std::map<std::string, Photometry> profiles;
    const auto profile = [&](const JsonNode& node) -> const Photometry& {
        return memoized(profiles, node["samples"].text(),
                        [&] { return Photometry{readFloatGrid(node, "samples", 1, kMostProfileSide, files)}; });
    };
    const auto grading = [&](const JsonNode& image) {
        const NamedFile file = files.read(image);
        return decodeImage(file.bytes, file.where);
    };
    readEnvironment(root, scene, {sky, profile, grading});
    const std::vector<JsonNode> lights = root["lights"].items();
    for (std::size_t i = 0; i < lights.size(); ++i) {
        if (const JsonNode what = lights[i]["switches"])
            scene.lights[i].type = what.word(kSwitchedWords) == 0 ? LightType::Emission : LightType::Sky;
    }
}

LightmapCuts readLightmapCuts(const JsonNode& node) {
    LightmapCuts cuts;
    for (const JsonNode& tile : node["tiles"].items())
        cuts.tiles.push_back({{tile["column"].integer(0), tile["row"].integer(0)}, tile["root"].integer(0)});
    for (const JsonNode& entry : node["nodes"].items()) {
        LightmapCuts::Node& added = cuts.nodes.emplace_back();
        entry[entry["behind"] ? "normal" : "shift"].read(added.vector);
        entry["distance"].read(added.distance);
        if (entry["behind"]) added.behind = entry["behind"].integer(1);
    }
    return cuts;
}

void readBakedTerrain(const JsonNode& node, BakedFileReader& files, Scene& scene) {
    if (!node) return;
    Terrain& terrain =
        scene.terrain.emplace(Terrain{.heights = readFloatGrid(node, "heights", 2, kMaxTerrainSide, files)});
    node["size"].read(terrain.size, kLengths);
    node["lightmap_rect"].read(terrain.lightmapRect);
    terrain.lightmapCuts = readLightmapCuts(node["lightmap_cuts"]);
    terrain.lightmap = node["lightmap"].integer(-1, countOf(bakedLightOf(scene).lightmaps) - 1);

    const auto textureOf = [&](const JsonNode& index) { return index.indexInto(scene.textures); };
    const auto layerOf = [&](const JsonNode& material) {
        return TerrainLayer{addTo(scene.materials, readMaterial(material, textureOf))};
    };
    readTerrainLayers(node["layers"], layerOf, terrain);
    if (terrain.layers.empty()) node["layers"].fail("lists none");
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
        forEachMap(material, [&](const Map& map) {
            if (!hasPixels(scene.textures[map.texture]))
                target.fail("lacks texture " + std::to_string(map.texture) + ", which a material uses");
        });
    }
}

JsonDocument readManifest(BakedFileReader& files) {
    const NamedFile file = files.read(kManifestName);
    return {checkedText(textOf(file.bytes), file.where), file.where};
}

}  // namespace

Held heldBy(std::string_view key, LightEncoding encoding) {
    const bool tinted = encoding == LightEncoding::Tinted;
    if (key == "light" && (tinted || encoding == LightEncoding::LogBrightness)) return Held::OneCode;
    return key == "sun_edges" || (key == "chroma" && tinted) ? Held::TwoCodes : Held::Colors;
}

PackedTexture fittedToGpu(PackedTexture texture, const TextureSupport& support, Held held) {
    if (!needsDecoding(texture, support)) return texture;
    return support.etc2 ? transcodeToEtc(texture, held) : decodeBlocks(texture);
}

NamedFile BakedFileReader::read(const std::string& name) {
    std::string place = utf8Of(folder_ / pathFromUtf8(name));
    if (!taken_.insert(name).second) throw Error(place, "is named twice by the manifest");
    Bytes bytes = source_(name);
    if (bytes.empty()) throw Error(place, "is missing, or empty");
    checkFileSize(bytes.size(), place);
    return {std::move(bytes), std::move(place)};
}

NamedFile BakedFileReader::read(const JsonNode& name) {
    return read(nameWithinBake(name));
}

void BakedFileReader::plan(const JsonNode& name, std::function<void(NamedFile)> decode) {
    jobs_.emplace_back([file = read(name), decode = std::move(decode)]() mutable { decode(std::move(file)); });
}

void BakedFileReader::planTexture(const JsonNode& name, PackedTexture& texture,
                                  const std::function<PackedTexture(const NamedFile&)>& decode) {
    plan(name, [this, &texture, decode, path = nameWithinBake(name)](const NamedFile& file) {
        texture = decode(file);
        if (!lasting_) return;
        setSource(texture, file.where, [source = source_, folder = folder_, path, decode] {
            return decode(BakedFileReader(source, folder).read(path));
        });
    });
}

void BakedFileReader::decodeAll() {
    runJobs(jobs_.size(), [&](std::size_t i) { jobs_[i](); });
    jobs_.clear();
}

std::vector<std::string> filesToLoad(const FileSource& files, const TextureSupport& support) {
    BakedFileReader reader(files, {});
    JsonDocument manifest = readManifest(reader);
    checkManifest(manifest.root());
    const std::string_view target =
        kTargetWords[chooseTarget(manifest.root()["targets"], support)["name"].word(kTargetWords)];
    std::vector<std::string> names{kManifestName};
    for (const JsonNode& entry : manifest.root()["files"].items()) {
        std::string name = nameWithinBake(entry);
        const std::string folder = name.substr(0, name.find('/'));
        const bool ofOtherTarget = folder != target && std::count(kTargetWords.begin(), kTargetWords.end(), folder) > 0;
        const bool forTools = name == kReportName || name == kPortableName || name.ends_with(".exr");
        if (!ofOtherTarget && !forTools) names.push_back(std::move(name));
    }
    return names;
}

Scene readBakedFolder(BakedFileReader& files, const TextureSupport& support, const WarningSink& warn) {
    JsonDocument manifest = readManifest(files);
    const JsonNode root = manifest.root();
    checkManifest(root);
    const auto baked = std::make_shared<BakedLight>();
    Scene scene{.baked = baked};
    readCamera(root["camera"], scene.camera);
    readBakedEnvironment(root, files, scene);
    for (const JsonNode& name : root["textures"].items()) scene.textures.push_back({.name = name.text()});

    const JsonNode target = chooseTarget(root["targets"], support);
    const bool withImages = target["name"].word(kTargetWords) == static_cast<int>(Target::Float);
    planLightmaps(target, files, support, baked->lightmaps);
    BakedModelReader models(scene, withImages, warn);
    readModels(root, files, models);
    readActors(root["actors"], scene);
    readSharedSections(root, scene, [&](const JsonNode& material) { return models.materialOf(material); });
    readBakedTerrain(root["terrain"], files, scene);
    planTextures(target["textures"], files, support, scene);
    if (withImages) planLooseImages(root["images"], files, scene);
    planBakedLight(root, files, scene.reflections.cubemaps, *baked);
    files.decodeAll();
    checkMapsHaveTextures(scene, target);
    return scene;
}

std::set<Target> targetsOfBake(const std::filesystem::path& folder) {
    const std::filesystem::path path = folder / kManifestName;
    if (std::error_code error; !std::filesystem::exists(path, error) && !error) {
        const bool exists = std::filesystem::exists(folder, error);
        throw Error(utf8Of(folder),
                    exists ? "is not a baked folder; `sconce bake` makes one" : "no such file or folder");
    }
    JsonDocument manifest(readTextFile(path), utf8Of(path));
    const JsonNode root = manifest.root();
    checkManifest(root);
    std::set<Target> targets;
    for (const JsonNode& target : root["targets"].items())
        targets.insert(static_cast<Target>(target["name"].word(kTargetWords)));
    if (targets.empty()) root["targets"].fail("lists none");
    for (const JsonNode& file : root["files"].items()) nameWithinBake(file);
    return targets;
}

TextureSupport supportFor(Target target) {
    const bool desktop = target == Target::Desktop;
    return {.s3tc = desktop, .s3tcSrgb = desktop, .rgtc = desktop, .astc = target == Target::Mobile};
}

std::set<std::filesystem::path> filesOfBake(const std::filesystem::path& folder) try {
    JsonDocument manifest(readTextFile(folder / kManifestName), kManifestName);
    if (!isManifest(manifest.root())) return {};
    std::set<std::filesystem::path> files{folder / kManifestName};
    for (const JsonNode& file : manifest.root()["files"].items())
        files.insert(folder / pathFromUtf8(nameWithinBake(file)));
    return files;
} catch (const Error&) {
    return {};
}

}  // namespace sconce
