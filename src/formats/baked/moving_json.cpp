#include "formats/baked/moving_json.hpp"

#include "formats/baked/light_records.hpp"
#include "formats/ktx2/ktx2.hpp"
#include "formats/scene_file/actor_keys.hpp"
#include "formats/scene_file/scene_json.hpp"

namespace sconce {
namespace {

Json doorJson(const Door& door) {
    Json json{
        {"slide", listOf(door.slide)}, {"hinge", listOf(door.hinge)}, {"angle", door.angle}, {"seconds", door.seconds}};
    if (door.angle != 0) json["axis"] = listOf(door.axis);
    return json;
}

Json actorJson(const Actor& actor) {
    Json json{{"name", actor.name},
              {"prefab", actor.prefab},
              {"matrix", listOf(actor.worldFromPrefab)},
              {"drop_shadow", actor.dropShadow}};
    if (!actor.animation.empty()) json["animation"] = actor.animation;
    if (actor.door) json["door"] = doorJson(*actor.door);
    return json;
}

Json spawnPointJson(const SpawnPoint& point) {
    return {{"name", point.name}, {"position", listOf(point.position)}, {"forward", listOf(point.forward)}};
}

Json emitterJson(const ParticleEmitter& emitter, const Scene& scene) {
    const auto ends = [](const Interval& interval) { return Json::array({interval.least, interval.most}); };
    Json json{{"name", emitter.name},
              {"seed", emitter.seed},
              {"rate", emitter.rate},
              {"burst", emitter.burst},
              {"burst_interval", emitter.burstInterval},
              {"delay", emitter.delay},
              {"position", listOf(emitter.position)},
              {"box", listOf(emitter.box)},
              {"direction", listOf(emitter.direction)},
              {"spread", emitter.spread},
              {"speed", ends(emitter.speed)},
              {"life", ends(emitter.life)},
              {"scale", ends(emitter.scale)},
              {"rotation", ends(emitter.rotation)},
              {"spin", ends(emitter.spin)},
              {"gravity", listOf(emitter.gravity)},
              {"drag", emitter.drag},
              {"bounce", emitter.bounce},
              {"size", emitter.sizes},
              {"color", listOfEach(emitter.colors, listOf<glm::vec4>)},
              {"blend", wordFor(emitter.blend, kParticleBlendWords)},
              {"lit", emitter.lit},
              {"softness", emitter.softness}};
    if (emitter.duration) json["duration"] = *emitter.duration;
    if (emitter.floor) json["floor"] = *emitter.floor;
    if (emitter.material >= 0) json["material"] = numberedMaterialJson(scene, emitter.material);
    return json;
}

Json probeSettingsJson(const ProbeSettings& settings) {
    Json json{{"type", wordFor(settings.type, kProbeTypeWords)}, {"height", settings.height}, {"blur", settings.blur}};
    if (settings.spacing) json["spacing"] = *settings.spacing;
    return json;
}

Json addScaled(std::string name, ScaledFile file, FileList& files) {
    const auto write = [bytes = std::make_shared<Bytes>(std::move(file.bytes))](const std::filesystem::path& path) {
        writeFile(path, *bytes);
    };
    return {{"file", files.add(std::move(name), write)}, {"scale", file.scale}};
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

}  // namespace

Json movingPartsJson(const Scene& scene) {
    return {{"actors", listOfEach(scene.actors, actorJson)},
            {"spawn_points", listOfEach(scene.spawnPoints, spawnPointJson)},
            {"emitters",
             listOfEach(scene.emitters, [&](const ParticleEmitter& emitter) { return emitterJson(emitter, scene); })}};
}

Json bakedLightJson(const Scene& scene, const BakedLight& baked, FileList& files) {
    Json json{{"probes", probeSettingsJson(scene.probeSettings)},
              {"reflections", addReflections(scene.reflections, baked.cubemaps, files)}};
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

}  // namespace sconce
