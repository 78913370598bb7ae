#include <algorithm>

#include <fmt/core.h>

#include "core/wording.hpp"
#include "formats/baked/baked_folder.hpp"
#include "formats/baked/baked_model.hpp"
#include "formats/baked/light_records.hpp"
#include "formats/baked/report_file.hpp"
#include "formats/common/folder_writer.hpp"
#include "formats/images/image_codec.hpp"
#include "formats/import/exr/exr.hpp"
#include "formats/interchange/assembly/portable_model.hpp"
#include "formats/ktx2/ktx2.hpp"
#include "formats/scene_file/scene_keys_writer.hpp"
#include "scene/light_shape.hpp"
#include "sconce/image_file.hpp"
#include "sconce/import.hpp"

namespace sconce {
namespace {

namespace fs = std::filesystem;

std::string addTexture(Target target, const std::string& stem, const PackedTexture& texture, FileList& files) {
    return files.addBytes(fmt::format("{}/{}.ktx2", nameOf(target), stem), [&texture] { return encodeKtx2(texture); });
}

// The images of the terrain and the emitters, whose materials are in no model, and those of shaders.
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
    for (const Material& material : scene.materials) {
        for (const Shader::Sampler& sampler : material.shader.textures) {
            if (sampler.map) textures.insert(sampler.map.texture);
        }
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
        const auto addPart = [&](const char* key, const PackedTexture& texture) {
            if (!texture.empty())
                page[key] = addTexture(target, fmt::format("{}-{}", key, pages.size()), texture, files);
        };
        addPart("light", lightmap.light);
        addPart("chroma", lightmap.chroma);
        addPart("direction", lightmap.direction);
        addPart("curves", lightmap.curves);
        addPart("sun_edges", lightmap.sunMask.edges);
        addPart("sun_tint", lightmap.sunMask.tint);
        if (lightmap.sunMask.sun >= 0) page["sun"] = lightmap.sunMask.sun;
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

Json addScaled(std::string name, ScaledFile file, FileList& files) {
    return {{"file", files.addBytes(std::move(name), [bytes = std::move(file.bytes)] { return bytes; })},
            {"scale", file.scale}};
}

// One pair of files holds the tiles of them all, in order.
void addCubemapLayers(const std::vector<CubemapLayer>& layers, const std::string& stem, FileList& files, Json& json) {
    json["layers"] = listOfEach(layers, [](const CubemapLayer& layer) {
        Json entry{{"first_mip", layer.firstMip}, {"tile_count", layer.tiles.size()}};
        if (layer.layer >= 0) entry["layer"] = layer.layer;
        if (layer.door >= 0) entry["door"] = layer.door;
        return entry;
    });
    const auto tiles = std::make_shared<std::vector<LayerTile>>();
    for (const CubemapLayer& layer : layers) tiles->insert(tiles->end(), layer.tiles.begin(), layer.tiles.end());
    if (tiles->empty()) return;
    json["tiles"] = files.addBytes(stem + "-tiles.bin", [tiles] { return encodeTilePlaces(*tiles); });
    json["codes"] = files.addBytes(stem + "-codes.png", [tiles] { return encodeTileCodes(*tiles); });
}

Json addReflections(const Reflections& reflections, const std::vector<BakedCubemap>& baked, FileList& files) {
    Json cubemaps = Json::array();
    for (const BakedCubemap& cubemap : baked) {
        Json json{{"position", listOf(cubemap.position)}};
        if (!cubemap.box.empty()) json["box"] = Json::array({listOf(cubemap.box.min), listOf(cubemap.box.max)});
        if (cubemap.turn != 0) json["turn"] = cubemap.turn;
        const std::string stem = "cubemaps/" + std::to_string(cubemaps.size());
        if (!cubemap.faces.front().empty())
            json["faces"] = files.addBytes(stem + ".ktx2", [&cubemap] { return encodeKtx2(cubemap.faces); });
        if (cubemap.layers) addCubemapLayers(*cubemap.layers, stem, files, json);
        cubemaps.push_back(std::move(json));
    }
    Json json{{"automatic", reflections.automatic},
              {"planar_resolution", reflections.planarResolution},
              {"cubemaps", cubemaps}};
    if (reflections.size) json["size"] = *reflections.size;
    return json;
}

Json addLayer(const LightLayer& layer, const std::string& stem, FileList& files) {
    Json json{{"doors", Json::array()}};
    for (const DoorCurve& door : layer.doors)
        json["doors"].push_back({{"actor", door.actor}, {"weights", door.weights}});
    if (layer.light >= 0) json["light"] = layer.light;
    if (layer.relay >= 0) json["relay"] = layer.relay;
    for (const LayerFeed& feed : layer.feeds)
        json["feeds"].push_back({{"relay", feed.relay}, {"light", listOf(feed.light)}});
    if (!layer.tiles.empty()) {
        json["tiles"] = files.addBytes(stem + "-tiles.bin", [&layer] { return encodeTilePlaces(layer.tiles); });
        json["codes"] = files.addBytes(stem + "-codes.png", [&layer] { return encodeTileCodes(layer.tiles); });
    }
    if (!layer.probes.empty()) json["probes"] = addScaled(stem + "-probes.bin", encodeLayerProbes(layer), files);
    return json;
}

// The keys of probes, reflections and layers. `baked` must outlive `files`.
Json addBakedLight(const Scene& scene, const BakedLight& baked, FileList& files) {
    Json json{{"reflections", addReflections(scene.reflections, baked.cubemaps, files)}};
    if (const std::optional<ProbeGrid>& grid = baked.probeGrid) {
        json["probe_grid"] = {{"origin", listOf(grid->origin)}, {"spacing", grid->spacing}};
        if (!grid->probes.empty())
            json["probe_grid"]["probes"] = addScaled("probes.bin", encodeProbes(grid->probes), files);
    }
    if (const std::optional<LightPlane>& plane = baked.lightPlane) {
        json["light_plane"] = {{"min", listOf(plane->bounds.min)},
                               {"max", listOf(plane->bounds.max)},
                               {"light", addScaled("light-plane.ktx2", encodeLightPlane(plane->light), files)}};
    }
    Json& layers = json["light_layers"] = Json::array();
    for (const LightLayer& layer : baked.layers) {
        layers.push_back(addLayer(layer, "layers/" + std::to_string(layers.size()), files));
    }
    return json;
}

Json cutsJson(const LightmapCuts& cuts) {
    const auto tileJson = [](const LightmapCuts::Tile& tile) -> Json {
        return {{"column", tile.place.x}, {"row", tile.place.y}, {"root", tile.root}};
    };
    const auto nodeJson = [](const LightmapCuts::Node& node) -> Json {
        if (node.behind == 0) return {{"shift", listOf(node.vector)}};
        return {{"normal", listOf(node.vector)}, {"distance", node.distance}, {"behind", node.behind}};
    };
    return {{"tiles", listOfEach(cuts.tiles, tileJson)}, {"nodes", listOfEach(cuts.nodes, nodeJson)}};
}

Json addTerrain(const Scene& scene, FileList& files) {
    const Terrain& terrain = *scene.terrain;
    const auto writeHeights = [&terrain](const fs::path& path) { writeFile(path, bytesOf(terrain.heights.pixels)); };
    Json json{{"heights", files.add("terrain/heights.f32", writeHeights)},
              {"columns", terrain.heights.width},
              {"rows", terrain.heights.height},
              {"size", listOf(terrain.size)},
              {"lightmap", terrain.lightmap},
              {"lightmap_rect", listOf(terrain.lightmapRect)}};
    if (!terrain.lightmapCuts.tiles.empty()) json["lightmap_cuts"] = cutsJson(terrain.lightmapCuts);
    for (const TerrainLayer& layer : terrain.layers) json["layers"].push_back(terrainLayerJson(scene, layer));
    return json;
}

// Lights with the same profile share its file. `lights` must outlive `files`.
void addProfiles(const std::vector<Light>& lights, FileList& files, Json& json) {
    std::vector<const Image<float>*> added;
    for (std::size_t i = 0; i < lights.size(); ++i) {
        if (!hasProfile(lights[i])) continue;
        const Image<float>& profile = lights[i].profile;
        const auto same = std::find_if(added.begin(), added.end(),
                                       [&](const Image<float>* other) { return areSameProfile(*other, profile); });
        const std::string name = fmt::format("profiles/{}.f32", same - added.begin());
        json[i]["profile"] = {{"samples", name}, {"columns", profile.width}, {"rows", profile.height}};
        if (same != added.end()) continue;
        added.push_back(&profile);
        files.add(name, [&profile](const fs::path& path) { writeFile(path, bytesOf(profile.pixels)); });
    }
}

Json reportJson(const BakeReport& report) {
    const auto pageJson = [](const BakeReport::Page& page) -> Json {
        return {{"width", page.width},
                {"height", page.height},
                {"detail", page.detail},
                {"mips", page.mips},
                {"coverage", page.coverage}};
    };
    const CommonLightBytes common = commonLightBytesOf(report);
    const auto compressionJson = [&](const BakeReport::Compression& packed) -> Json {
        return {{"target", nameOf(packed.target)},
                {"light_error", packed.lightError},
                {"brightness_banding", packed.brightnessBanding},
                {"color_banding", packed.colorBanding},
                {"light_bytes", packed.lightBytes + common.total()},
                {"lightmap_bytes", packed.lightBytes},
                {"material_bytes", packed.materialBytes}};
    };
    const auto stageJson = [](const BakeReport::Stage& stage) -> Json {
        return {{"name", stage.name},
                {"seconds", stage.seconds},
                {"rays", stage.rays},
                {"bytes", stage.bytes},
                {"reused", stage.reused}};
    };
    const auto findingJson = [](const BakeReport::Finding& finding) -> Json {
        return {{"kind", wordFor(finding.kind, kFindingWords)},
                {"object", finding.object},
                {"position", listOf(finding.position)},
                {"eye", listOf(finding.eye)},
                {"advice", finding.advice}};
    };
    return {{"triangles", report.triangles},
            {"charts", report.charts},
            {"texels", report.texels},
            {"buried_texels", report.buriedTexels},
            {"probes", report.probes},
            {"cubemaps", report.cubemaps},
            {"layers", report.layers},
            {"layer_texels", report.layerTexels},
            {"layer_bytes", common.layers},
            {"probe_bytes", common.probes},
            {"cubemap_bytes", common.cubemaps},
            {"relit_share", report.relitShare},
            {"texels_per_metre", report.texelsPerMetre},
            {"detail_texels_per_metre", report.detailTexelsPerMetre},
            {"samples", report.samples},
            {"bounces", report.bounces},
            {"noise", report.noise},
            {"unstitched_seam_error", report.unstitchedSeamError},
            {"seam_error", report.seamError},
            {"pages", listOfEach(report.pages, pageJson)},
            {"compression", listOfEach(report.compression, compressionJson)},
            {"stages", listOfEach(report.stages, stageJson)},
            {"warnings", report.warnings},
            {"findings", listOfEach(report.findings, findingJson)}};
}

// A new section of the level needs its files and its keys added here, and a line in `readBakedFolder`.
FileList listFiles(const BakedLevel& level) {
    const Scene& scene = level.scene;
    const bool plain = std::any_of(level.targets.begin(), level.targets.end(),
                                   [](const TargetTextures& textures) { return textures.target == Target::Float; });
    const bool dynamic = std::any_of(scene.instances.begin(), scene.instances.end(),
                                     [](const Instance& instance) { return belongsIn({}, instance); });

    FileList files;
    const auto addModel = [&](const char* name, GlbLayout layout) {
        files.add(name, [&scene, layout](const fs::path& path) { writeBakedModel(scene, layout, path); });
    };
    addModel(kStaticModelName, {.lightmapped = true, .withImages = plain});
    if (dynamic) addModel(kDynamicModelName, {.withImages = plain});
    if (!scene.prefabs.empty()) {
        files.add(kPrefabsName,
                  [&scene, plain](const fs::path& path) { writeBakedPrefabs(scene, {.withImages = plain}, path); });
    }
    if (!level.portablePages.empty()) {
        files.addBytes(kPortableName, [&level] {
            return portableModelOf(level.scene, level.portablePages, level.keptUvs).finish(kPortableName);
        });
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
    if (scene.post.grading)
        manifest["post"]["grading"] =
            files.addBytes("grading.png", [&scene] { return encodePng(*scene.post.grading); });
    addProfiles(scene.lights, files, manifest["lights"]);
    manifest["dynamic"] = dynamic;
    manifest["prefabs"] = !scene.prefabs.empty();
    manifest.update(movingPartsJson(scene));
    manifest.update(addBakedLight(scene, level.common, files));
    if (scene.water) manifest["water"] = waterJson(*scene.water);
    if (scene.terrain) manifest["terrain"] = addTerrain(scene, files);
    if (plain) manifest["images"] = addLooseImages(scene, files);
    manifest["textures"] = namesOf(scene.textures);
    manifest["targets"] =
        listOfEach(level.targets, [&](const TargetTextures& target) { return addTarget(target, files); });
    manifest["files"] = files.names();
    files.addJson(kManifestName, manifest);
    return files;
}

// The files that an earlier bake wrote. Throws unless the folder is absent, empty or a bake.
std::set<fs::path> filesOfEarlierBake(const fs::path& folder) {
    if (!fs::exists(folder) || fs::is_empty(folder)) return {};
    std::set<fs::path> files;
    for (const fs::path& file : filesOfBake(folder)) files.insert(file.lexically_relative(folder));
    if (!files.empty()) return files;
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
